{{ config(tags='every_run') }}

with

sides as (
    select
        usage_month,
        team,
        platform,
        charge_usd
    from {{ ref('int_cacheledger__current_charges') }}
    union all
    select
        coalesce(corrects_month, usage_month) as usage_month,
        team,
        platform,
        -charge_usd as charge_usd
    from {{ ref('cacheledger', 'fct_chargeback') }}
)

select
    usage_month,
    team,
    platform
from sides
group by usage_month, team, platform
having sum(charge_usd) != 0
