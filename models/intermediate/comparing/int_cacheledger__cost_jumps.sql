{{ config(materialized='table') }}

with

usage as (
    select * from {{ ref('int_cacheledger__usage') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

clocks as (
    select * from {{ ref('int_cacheledger__source_clocks') }}
),

limits as (
    select * from {{ ref('stg_cacheledger__alert_settings') }}
),

-- A new workload or team has no history of its own, so its team and the company are watched too. Null means all.
days as (
    select
        usage.usage_date,
        usage.team,
        labels.workload,
        coalesce(bool_or(usage.usage_date >= clocks.recent_from), false) as is_recent,
        sum(usage.cost_usd) as cost_usd
    from usage
    inner join labels on usage.label_set_id = labels.label_set_id
    left join clocks on labels.source = clocks.source
    where usage.cost_basis != 'subscription' and usage.cost_usd is not null
    group by usage.usage_date, rollup(usage.team, labels.workload)
),

numbered_days as (
    select
        *,
        {{ day_number('usage_date') }} as day_number,
        row_number() over (partition by team, workload order by cost_usd, usage_date) as cost_rank
    from days
),

histories as (
    select
        *,
        count(*) over history as history_days,
        max(cost_usd) over history as dearest_usd,
        max_by(usage_date, cost_rank) over history as dearest_date
    from numbered_days
    window history as (partition by team, workload order by day_number range between 14 preceding and 1 preceding)
),

jumps as (
    select histories.*
    from histories
    cross join limits
    where histories.history_days >= 3
        and cast(histories.cost_usd - limits.least_usd as double)
        > cast(greatest(histories.dearest_usd, 0) as double) * cast(limits.cost_factor as double)
),

nested as (
    select
        *,
        case
            when team is null then count(*) over (partition by usage_date) > 1
            when workload is null then count(*) over (partition by usage_date, team) > 1
            else false
        end as holds_another_jump
    from jumps
)

select
    row_number() over (order by usage_date, team, workload) as comparison,
    usage_date,
    team,
    workload,
    is_recent,
    cost_usd,
    dearest_date,
    dearest_usd
from nested
where not holds_another_jump
