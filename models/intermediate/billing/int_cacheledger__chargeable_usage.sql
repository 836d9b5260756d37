{{ config(materialized='table') }}

with

billing_keys as (
    select * from {{ ref('int_cacheledger__billing_keys') }}
),

usage as (
    select * from {{ ref('int_cacheledger__usage') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

charge_labels as (
    select * from {{ ref('int_cacheledger__charge_labels') }}
),

billed_days as (
    select * from {{ ref('int_cacheledger__billed_days') }}
),

overheads as (
    select part_key from {{ ref('int_cacheledger__bill_leftovers') }}
    where is_overhead
)

select
    usage.origin,
    usage.part_key,
    usage.label_set_id,
    charge_labels.label_number,
    usage.usage_date,
    usage.report_date,
    usage.platform,
    coalesce(usage.report_account, labels.account) as account,
    case when billed_days.is_by_key then billing_keys.api_key else '' end as api_key,
    usage.team,
    usage.model,
    usage.cost_basis,
    labels.plan_source,
    -- At our rates, like the calls beside it, whatever discount its line of a bill had.
    coalesce({{ part_of('usage.cost_usd', 1, 'usage.price_factor', 'decimal(38, 14)') }}, usage.cost_usd) as cost_usd,
    usage.list_cost_usd,
    usage.tool_cost_usd,
    usage.billed_usd,
    usage.unpriced_tokens,
    usage.origin = 'bill' and usage.model = 'unknown' as is_unexplained,
    billed_days.report_date is not null as is_day_billed,
    coalesce(usage.usage_date between labels.capacity_from and labels.capacity_to, false) as is_on_capacity,
    usage.total_input_tokens + usage.output_tokens as tokens
from usage
inner join labels on usage.label_set_id = labels.label_set_id
inner join charge_labels
    on usage.label_set_id = charge_labels.label_set_id
    and coalesce(usage.client_version, '') = charge_labels.version_key
inner join billing_keys on usage.label_set_id = billing_keys.label_set_id
left join billed_days
    on usage.report_date = billed_days.report_date
    and usage.platform = billed_days.platform
    and usage.report_account = billed_days.account
left join overheads on usage.origin = 'bill' and usage.part_key = overheads.part_key
where overheads.part_key is null
