-- Every charge that a biller has stated: the rows of bills, and calls that carry their own charge.
{{ config(materialized='view') }}

select
    report_rows.report_date as usage_date,
    contexts.platform,
    contexts.account,
    contexts.model,
    contexts.api_key,
    teams.team,
    report_rows.names_model,
    report_rows.kind,
    report_rows.currency,
    report_rows.amount,
    false as is_for_call
from {{ ref('int_report_rows') }} as report_rows
inner join {{ ref('int_contexts') }} as contexts on report_rows.context_id = contexts.context_id
{{ join_team('report_rows.report_date') }}
where report_rows.is_bill

union all

select
    usage.report_date as usage_date,
    usage.platform,
    contexts.account,
    usage.model,
    contexts.api_key,
    usage.team,
    true as names_model,
    'unitemised' as kind,
    'USD' as currency,
    usage.billed_usd as amount,
    true as is_for_call
from {{ ref('int_usage') }} as usage
inner join {{ ref('int_contexts') }} as contexts on usage.context_id = contexts.context_id
where usage.billed_usd is not null
