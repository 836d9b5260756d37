{{ config(materialized='table') }}

with

pools as (
    select * from {{ ref('int_cacheledger__bill_pools') }}
),

weights as (
    select * from {{ ref('int_cacheledger__pool_weights') }}
),

weighted as (
    select
        pools.pool_date,
        pools.platform,
        pools.account,
        pools.kind,
        pools.amount,
        {{ hash_key([
            'pools.pool_date', 'pools.platform', 'pools.account', 'pools.api_key', 'pools.pool', 'pools.kind',
            'pools.team'
        ]) }} as pool_key,
        pools.team as bill_team,
        weights.team as usage_team,
        coalesce(weights.label_number, pools.label_number) as label_number,
        coalesce(weights.weight, 1) as weight
    from pools
    left join weights
        on pools.pool_date = weights.pool_date
        and pools.platform = weights.platform
        and pools.account = weights.account
        and pools.api_key = weights.api_key
        and pools.pool = weights.pool
        and weights.weight > 0
    where pools.amount != 0
)

select
    pool_key,
    usage_team,
    pool_date,
    platform,
    account,
    label_number,
    kind,
    coalesce(nullif(usage_team, 'unassigned'), nullif(bill_team, 'unassigned'), usage_team, 'unallocated') as team,
    {{ share('amount', 'weight', 'pool_key', 'usage_team, label_number') }} as amount
from weighted
