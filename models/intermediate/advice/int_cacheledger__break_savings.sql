-- What mending each break would have saved, less what the mending costs. Calls that did not break may pay some of that.
{{ config(materialized='table') }}

with

workloads as (
    select * from {{ ref('int_cacheledger__workload_labels') }}
),

calls as (
    select
        calls.*,
        workloads.scope_key,
        workloads.workload_key,
        case
            when calls.break_kind = 'breakpoint_missing' and calls.is_caching_off then 'enable_caching'
            when calls.break_kind in ('breakpoint_missing', 'look_back') then 'place_breakpoint'
            when calls.break_kind is not null then 'stabilize_prefix'
        end as break_action
    from {{ ref('int_cacheledger__priced_prompts') }} as calls
    inner join workloads
        on calls.label_set_id = workloads.label_set_id
        and calls.team = workloads.team
        and calls.cost_basis = workloads.cost_basis
    where calls.usage_date >= workloads.first_date
),

rewrites as (
    select * from calls
    where dropped_tokens > 0
),

-- Without ids, only the mean length of a run of rewrites is known. Runs of equal length would carry the least.
rewrite_runs as (
    select
        scope_key,
        (1 + {{ ratio('count(*)', 'count(*) - count(earlier_call_id)') }}) / 2 as times_carried
    from (
        select
            rewrites.scope_key,
            earlier.call_id as earlier_call_id
        from rewrites
        left join rewrites as earlier on rewrites.earlier_id = earlier.call_id
    ) as links
    group by scope_key
),

-- A history that is kept whole is sent again in every later call.
carried as (
    select
        call_id,
        sum(dropped_tokens) over (
            partition by scope_key, conversation_id order by at_ms, call_id rows unbounded preceding
        ) as carried_tokens
    from calls
    where conversation_id in (select rewrites.conversation_id from rewrites)
),

first_breaks as (
    select
        scope_key,
        break_kind,
        min(at_ms) as first_ms
    from calls
    where break_kind is not null
    group by scope_key, break_kind
),

costs as (
    select
        calls.*,
        -- After an edit that is made once, only prompts from before it are lost.
        calls.earlier_ms >= first_breaks.first_ms as is_recurrence,
        cast(coalesce(carried.carried_tokens, floor(calls.dropped_tokens * rewrite_runs.times_carried), 0) as bigint)
            as carried_tokens,
        -- A new breakpoint writes what was plain input and is not read.
        case
            when calls.break_kind = 'breakpoint_missing'
                then greatest(
                        0,
                        case
                            when calls.is_history then calls.prompt_tokens else calls.read_tokens + calls.lost_tokens
                        end
                        - calls.read_tokens - greatest(calls.write_tokens, calls.regained_tokens)
                    )
            when calls.break_kind is null and calls.is_uncached then calls.prompt_tokens
            else 0
        end as written_tokens
    from calls
    left join first_breaks on calls.scope_key = first_breaks.scope_key and calls.break_kind = first_breaks.break_kind
    left join carried on calls.call_id = carried.call_id
    left join rewrite_runs on calls.scope_key = rewrite_runs.scope_key
),

priced as (
    select
        *,
        {{ cost('carried_tokens', 'read_rate') }} as least_carrying_usd,
        {{ cost('carried_tokens', 'case when is_after_expiry then write_rate else read_rate end') }} as carrying_usd,
        {{ cost('written_tokens', 'write_rate - input_rate') }} as writing_usd
    from costs
    where break_kind is not null or carried_tokens > 0 or written_tokens > 0
)

select
    scope_key,
    workload_key,
    usage_date,
    coalesce(break_action, case when carried_tokens > 0 then 'stabilize_prefix' else 'enable_caching' end) as action,
    break_kind,
    break_at,
    break_detail,
    value_kind,
    obstacle,
    count(break_kind) as break_count,
    count(*) filter (where is_history) as history_count,
    count(*) filter (where break_action = 'place_breakpoint' and not is_history and write_tokens = 0)
        as unwritten_count,
    count(*) filter (where is_recurrence) as recurrence_count,
    count(*) filter (where dropped_tokens > 0 and conversation_id is null) as unlinked_rewrite_count,
    cast(sum(following_tokens) as bigint) as following_tokens,
    cast(sum(lost_tokens) as bigint) as lost_tokens,
    sum(regained_usd - carrying_usd - writing_usd) as savings_usd,
    sum(lost_usd - least_carrying_usd) as most_savings_usd
from priced
group by
    scope_key, workload_key, usage_date,
    coalesce(break_action, case when carried_tokens > 0 then 'stabilize_prefix' else 'enable_caching' end),
    break_kind, break_at, break_detail, value_kind, obstacle
