{{ config(materialized='table') }}

with

labels as (
    select * from {{ ref('int_cacheledger__charge_labels') }}
),

parts as (
    select
        cast(date_trunc('month', charge_date) as date) as usage_month,
        team,
        platform,
        account,
        label_number,
        basis,
        kind,
        amount,
        null as list_cost_usd,
        null as contract_cost_usd,
        null as is_paid_by_token,
        0 as unpriced_tokens
    from {{ ref('int_cacheledger__charges') }}
    union all
    select
        cast(date_trunc('month', charge_date) as date) as usage_month,
        team,
        platform,
        account,
        label_number,
        basis,
        null as kind,
        null as amount,
        list_cost_usd,
        contract_cost_usd,
        is_paid_by_token,
        unpriced_tokens
    from {{ ref('int_cacheledger__usage_worth') }}
)

select
    parts.usage_month,
    parts.team,
    parts.basis,
    labels.provider,
    parts.platform,
    labels.model,
    labels.source,
    parts.account,
    labels.workspace,
    labels.api_key,
    labels.user_name,
    labels.project,
    labels.agent,
    labels.workload,
    labels.client_version,
    labels.service_tier,
    labels.region,
    sum(parts.list_cost_usd) as list_cost_usd,
    sum(parts.contract_cost_usd) as contract_cost_usd,
    sum(case when parts.is_paid_by_token then parts.list_cost_usd end)
    - sum(case when parts.kind = 'usage' then parts.amount else 0 end) as discount_usd,
    -- An estimate with no price is unknown, not zero.
    sum(case when parts.kind = 'usage' then parts.amount when parts.basis != 'estimate' then 0 end) as usage_usd,
    sum(case when parts.kind = 'fee' then parts.amount else 0 end) as fees_usd,
    sum(case when parts.kind = 'credit' then parts.amount else 0 end) as credits_usd,
    sum(coalesce(parts.amount, case when parts.basis != 'estimate' then 0 end)) as charge_usd,
    cast(sum(parts.unpriced_tokens) as bigint) as unpriced_tokens
from parts
left join labels on parts.label_number = labels.label_number
group by
    parts.usage_month, parts.team, parts.basis, labels.provider, parts.platform, labels.model, labels.source,
    parts.account, labels.workspace, labels.api_key, labels.user_name, labels.project, labels.agent, labels.workload,
    labels.client_version, labels.service_tier, labels.region
