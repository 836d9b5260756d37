{{ config(tags='every_run') }}

with

sides as (
    select
        cast(date_trunc('month', usage_date) as date) as usage_month,
        platform,
        amount
    from {{ ref('int_cacheledger__bills') }}
    where currency = 'USD'
    union all
    select
        usage_month,
        platform,
        -charge_usd as amount
    from {{ ref('int_cacheledger__current_charges') }}
    where basis = 'billed'
)

select
    usage_month,
    platform
from sides
group by usage_month, platform
having sum(amount) != 0
