with

breaks as (
    select * from {{ ref('int_cacheledger__break_savings') }}
),

workloads as (
    select * from {{ ref('int_cacheledger__workload_labels') }}
),

days as (
    select * from {{ ref('int_cacheledger__workload_days') }}
),

kinds as (
    select * from {{ ref('cacheledger__break_kinds') }}
),

names as (
    select distinct
        workload_key,
        team,
        model,
        workload
    from workloads
),

break_days as (
    select
        breaks.usage_date,
        names.team,
        names.model,
        names.workload,
        breaks.break_kind,
        min(breaks.break_at) as break_at,
        sum(breaks.break_count) as break_count,
        sum(breaks.lost_tokens) as lost_tokens
    from breaks
    inner join names on breaks.workload_key = names.workload_key
    inner join kinds on breaks.break_kind = kinds.break_kind
    group by breaks.usage_date, names.team, names.model, names.workload, breaks.break_kind
    -- A deploy that edits the prompt once is no regression. Any other kind is one the first time, as in a short test.
    having min(kinds.least_recurrences) = 1 or sum(breaks.recurrence_count) >= min(kinds.least_recurrences)
),

large as (
    select
        break_days.*,
        days.is_recent,
        days.day_number - lag(days.day_number) over (
            partition by days.team, days.model, days.workload, break_days.break_kind order by days.day_number
        ) as days_since
    from break_days
    inner join days
        on break_days.usage_date = days.usage_date
        and break_days.team = days.team
        and break_days.model = days.model
        and break_days.workload = days.workload
    where break_days.lost_tokens * 20 >= days.total_input_tokens
)

select
    usage_date as alert_date,
    'prefix_break' as alert,
    team,
    model,
    workload as subject,
    bool_or(is_recent) as is_recent,
    sum(lost_tokens) as observed,
    0 as expected,
    'A new break, ' || max_by(break_kind || ' at ' || break_at, lost_tokens) || ', lost '
    || {{ with_commas('sum(lost_tokens)') }} || ' tokens in ' || {{ with_commas('sum(break_count)') }}
    || ' calls. See `cacheledger advise`' as message
from large
where coalesce(days_since > 14, true)
group by usage_date, team, model, workload
