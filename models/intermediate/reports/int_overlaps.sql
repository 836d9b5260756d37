-- Calls that may or may not be part of a provider's report. Either guess could be wrong, so they stop the build.
{{ config(materialized='view') }}

with reports as (
    select distinct
        {{ listed(['account', 'platform', 'report_date', 'model', 'names_model'], 'lines') }},
        contexts.source
    from {{ ref('int_report_lines') }} as lines
    inner join {{ ref('int_contexts') }} as contexts on lines.context_id = contexts.context_id
    where not contexts.is_subscription and lines.kind not in ('fee', 'credit', 'web_search')
)

select
    contexts.source,
    reports.source as report_source,
    calls.report_date,
    calls.request_count
from {{ ref('int_call_costs') }} as calls
inner join {{ ref('int_coverage') }} as coverage on calls.context_id = coverage.context_id
inner join {{ ref('int_contexts') }} as contexts on calls.context_id = contexts.context_id
inner join reports on calls.platform = reports.platform and calls.report_date = reports.report_date
where coverage.coverage = 'undecided'
    and calls.cost_basis != 'subscription'
    and calls.pricing != 'free'
    and (calls.model = reports.model or not reports.names_model)
    and (contexts.account = reports.account or '' in (contexts.account, reports.account))
