with

calls as (
    select * from {{ ref('int_cacheledger__call_costs') }}
),

coverage as (
    select * from {{ ref('int_cacheledger__coverage') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

reports as (
    select distinct
        lines.account,
        lines.platform,
        lines.report_date,
        lines.model,
        lines.names_model,
        labels.source
    from {{ ref('int_cacheledger__report_lines') }} as lines
    inner join labels on lines.label_set_id = labels.label_set_id
    where not labels.is_subscription and lines.kind not in ('fee', 'capacity', 'credit', 'storage', 'web_search')
)

select
    labels.source,
    reports.source as report_source,
    calls.report_date,
    cast(sum(calls.request_count) as bigint) as request_count
from calls
inner join coverage on calls.label_set_id = coverage.label_set_id
inner join labels on calls.label_set_id = labels.label_set_id
inner join reports on calls.platform = reports.platform and calls.report_date = reports.report_date
where coverage.coverage = 'undecided'
    and calls.cost_basis != 'subscription'
    and calls.priced_by != 'free'
    and (calls.model = reports.model or not reports.names_model)
    and (labels.account = reports.account or '' in (labels.account, reports.account))
group by labels.source, reports.source, calls.report_date
