with

jumps as (
    select * from {{ ref('int_cacheledger__cost_jumps') }}
),

sides as (
    select
        comparison,
        team,
        workload,
        dearest_date as usage_date,
        false as is_after
    from jumps
    union all
    select
        comparison,
        team,
        workload,
        usage_date,
        true as is_after
    from jumps
)

select
    sides.comparison,
    sides.is_after,
    usage.*
from sides
inner join {{ ref('cacheledger', 'fct_usage') }} as usage
    on sides.usage_date = usage.usage_date
    and coalesce(sides.team, usage.team) = usage.team
    and coalesce(sides.workload, usage.workload) = usage.workload
where usage.cost_basis != 'subscription'
