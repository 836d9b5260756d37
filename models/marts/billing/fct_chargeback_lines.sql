select
    *,
    true as is_closed
from {{ ref('stg_cacheledger__closed_charges') }}

union all

select
    usage_month,
    team,
    basis,
    null as corrects_month,
    provider,
    platform,
    model,
    source,
    account,
    workspace,
    api_key,
    user_name,
    project,
    agent,
    workload,
    client_version,
    service_tier,
    region,
    null as tags,
    list_cost_usd,
    contract_cost_usd,
    discount_usd,
    usage_usd,
    fees_usd,
    credits_usd,
    charge_usd,
    unpriced_tokens,
    false as is_closed
from {{ ref('int_cacheledger__current_charges') }}
where usage_month not in (select closed.usage_month from {{ ref('stg_cacheledger__closed_months') }} as closed)

union all

select
    usage_month,
    team,
    'adjustment' as basis,
    corrects_month,
    provider,
    platform,
    model,
    source,
    account,
    workspace,
    api_key,
    user_name,
    project,
    agent,
    workload,
    client_version,
    service_tier,
    region,
    null as tags,
    list_cost_usd,
    contract_cost_usd,
    discount_usd,
    usage_usd,
    fees_usd,
    credits_usd,
    charge_usd,
    unpriced_tokens,
    false as is_closed
from {{ ref('int_cacheledger__adjustments') }}
