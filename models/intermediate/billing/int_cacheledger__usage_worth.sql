with

usage as (
    select * from {{ ref('int_cacheledger__chargeable_usage') }}
),

billed_keys as (
    select distinct
        pool_date,
        platform,
        account,
        api_key
    from {{ ref('int_cacheledger__bill_pools') }}
    where kind = 'usage'
),

-- Usage with no team of its own was charged to the teams of the bill's rows.
adopters as (
    select
        pool_date,
        label_number,
        team,
        sum(abs(amount)) as weight
    from {{ ref('int_cacheledger__pool_shares') }}
    where usage_team = 'unassigned' and kind = 'usage' and amount != 0
    group by pool_date, label_number, team
),

based as (
    select
        usage.*,
        case
            when usage.origin = 'bill' or usage.billed_usd is not null or usage.is_on_capacity then 'billed'
            when usage.cost_basis = 'subscription' then 'subscription'
            when usage.is_day_billed and billed_keys.pool_date is not null then 'billed'
            else 'estimate'
        end as basis,
        case
            when usage.is_unexplained and usage.team = 'unassigned' then 'unallocated'
            else coalesce(adopters.team, usage.team)
        end as payer,
        coalesce(adopters.weight, 1) as weight
    from usage
    left join billed_keys
        on usage.report_date = billed_keys.pool_date
        and usage.platform = billed_keys.platform
        and usage.account = billed_keys.account
        and usage.api_key = billed_keys.api_key
    left join adopters
        on usage.team = 'unassigned'
        and usage.report_date = adopters.pool_date
        and usage.label_number = adopters.label_number
)

select
    origin,
    part_key,
    case when basis = 'billed' then report_date else usage_date end as charge_date,
    payer as team,
    platform,
    account,
    label_number,
    basis,
    cost_basis != 'subscription' as is_paid_by_token,
    {{ share('list_cost_usd', 'weight', 'origin, part_key', 'payer') }} as list_cost_usd,
    {{ share('cost_usd', 'weight', 'origin, part_key', 'payer') }} as contract_cost_usd,
    case when basis = 'estimate' then unpriced_tokens else 0 end as unpriced_tokens
from based
-- A plan with no fee in the settings charges nobody.
where basis != 'subscription' or plan_source is not null
