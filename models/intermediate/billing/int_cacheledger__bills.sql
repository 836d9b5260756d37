with

billing_keys as (
    select * from {{ ref('int_cacheledger__billing_keys') }}
),

report_rows as (
    select * from {{ ref('int_cacheledger__report_rows') }}
),

usage as (
    select * from {{ ref('int_cacheledger__usage') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
)

select
    report_rows.row_id,
    report_rows.report_date as usage_date,
    labels.label_set_id,
    labels.platform,
    labels.account,
    labels.model,
    billing_keys.api_key,
    billing_keys.key_form,
    teams.team,
    report_rows.names_model,
    report_rows.kind,
    report_rows.kind in ('fee', 'credit', 'capacity') as is_overhead,
    report_rows.currency,
    report_rows.amount,
    false as is_for_call
from report_rows
inner join labels on report_rows.label_set_id = labels.label_set_id
inner join billing_keys on report_rows.label_set_id = billing_keys.label_set_id
{{ join_team('report_rows.report_date') }}
where report_rows.is_bill

union all

select
    null as row_id,
    usage.report_date as usage_date,
    labels.label_set_id,
    labels.platform,
    labels.account,
    labels.model,
    billing_keys.api_key,
    billing_keys.key_form,
    usage.team,
    true as names_model,
    'unitemised' as kind,
    false as is_overhead,
    'USD' as currency,
    sum(usage.billed_usd) as amount,
    true as is_for_call
from usage
inner join labels on usage.label_set_id = labels.label_set_id
inner join billing_keys on usage.label_set_id = billing_keys.label_set_id
where usage.billed_usd is not null
group by
    usage.report_date, usage.team, labels.label_set_id, labels.platform, labels.account, labels.model,
    billing_keys.api_key, billing_keys.key_form
