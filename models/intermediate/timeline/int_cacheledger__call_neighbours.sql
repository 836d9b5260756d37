{{ config(materialized='incremental', pre_hook='{{ delete_changed_rows() }}') }}

with

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

{% if is_incremental() %}
    active_conversations as (
        select distinct conversation_id from {{ ref('int_cacheledger__stream_calls') }}
        where started_at > {{ built_until() }}
    ),

    -- A conversation may resume after any pause. Finding the earliest first spares reading every call.
    earliest as (
        select min(started_at) as started_at from {{ this }}
        where conversation_id in (select active.conversation_id from active_conversations as active)
    ),

    -- The new calls, and the earlier ones that can be their neighbours.
    calls as (
        select * from {{ ref('int_cacheledger__stream_calls') }}
        where started_at >= {{ built_until() }} - (select thresholds.horizon from thresholds)
            and (started_at > {{ built_until() }} or conversation_id is null)
        union all
        select * from {{ ref('int_cacheledger__stream_calls') }}
        where started_at >= (select earliest.started_at from earliest)
            and started_at <= {{ built_until() }}
            and conversation_id in (select active.conversation_id from active_conversations as active)
    ),
{% else %}
    calls as {{ inlined() }} (
        select * from {{ ref('int_cacheledger__stream_calls') }}
    ),
{% endif %}

mixed_model_conversations as (
    select
        stream_key,
        min_by(uncached_tokens + read_tokens + write_tokens, row(at_ms, iteration, read_tokens, call_id))
            as opening_tokens
    from calls
    where conversation_id is not null
    group by stream_key
    having min(cache_key) != max(cache_key)
),

turns as (
    select
        call_id,
        cache_key != lead(cache_key) over conversation as is_switched_away,
        cache_key != lag(cache_key) over conversation as is_switched_to,
        lead(at_ms) over conversation - at_ms as switch_ahead_ms,
        at_ms - lag(at_ms) over conversation as switch_gap_ms,
        lag(end_tokens) over conversation as switch_tokens
    from calls
    -- An advisor or a fallback works beside the conversation's model, and does not replace it.
    where iteration <= 1 and stream_key in (select mixed.stream_key from mixed_model_conversations as mixed)
    window conversation as (partition by stream_key order by at_ms, iteration, read_tokens, call_id)
),

-- The first and last calls of each stretch on one model.
model_switches as (
    select * from turns
    where is_switched_away or is_switched_to
),

with_misses as (
    select
        *,
        case when read_tokens = 0 then at_ms end as unread_at_ms
    from calls
),

neighbours as (
    select
        *,
        at_ms - lag(at_ms) over stream as gap_ms,
        lag(at_ms) over stream - lag(at_ms, 2) over stream as previous_gap_ms,
        lag(end_tokens) over stream as previous_end_tokens,
        lag(read_tokens) over stream as previous_read_tokens,
        lag(uncached_tokens) over stream as previous_uncached_tokens,
        lag(ttl_ms) over stream as previous_ttl_ms,
        lag(warm_up_ms) over stream as previous_warm_up_ms,
        case
            when effort != lag(effort) over stream then 'effort'
            when is_fast != lag(is_fast) over stream then 'speed'
            when client_version != lag(client_version) over stream then 'client_version'
        end as changed_setting,
        lead(at_ms) over stream - at_ms as ahead_ms,
        lead(read_tokens) over stream as next_read_tokens,
        -- Each of these is null unless both of its calls read nothing.
        unread_at_ms - lag(unread_at_ms) over stream as unread_back_ms,
        lag(unread_at_ms) over stream - lag(unread_at_ms, 2) over stream as unread_further_back_ms,
        lead(unread_at_ms) over stream - unread_at_ms as unread_ahead_ms,
        lead(unread_at_ms, 2) over stream - lead(unread_at_ms) over stream as unread_further_ahead_ms,
        first_value(uncached_tokens + read_tokens + write_tokens) over so_far as opening_tokens,
        first_value(read_tokens) over so_far as opening_read_tokens
    from with_misses
    window
        stream as (partition by stream_key, cache_key order by at_ms, iteration, read_tokens, call_id),
        so_far as (stream rows unbounded preceding)
),

runs as (
    select
        *,
        (select thresholds.horizon_ms from thresholds) as horizon_ms,
        -- The shortest time in which three calls in a row, this among them, read nothing.
        least(
            coalesce(unread_further_back_ms + unread_back_ms, 9000000000000),
            coalesce(unread_back_ms + unread_ahead_ms, 9000000000000),
            coalesce(unread_ahead_ms + unread_further_ahead_ms, 9000000000000)
        ) as unread_run_ms
    from neighbours
    where started_at > {{ built_until() }}
)

-- Nothing here may rest on a call more than a horizon ahead, or a later load could change it unseen.
select
    runs.call_id,
    runs.label_set_id,
    runs.request_id,
    runs.iteration,
    runs.started_at,
    runs.at_ms,
    runs.conversation_id,
    runs.follows,
    runs.client_version,
    runs.diagnosis,
    runs.explicit_cache,
    runs.prompt_hash,
    runs.called_tools,
    runs.tags,
    runs.uncached_tokens,
    runs.read_tokens,
    runs.write_tokens,
    runs.long_write_tokens,
    runs.is_lifetime_inferred,
    runs.output_tokens,
    runs.audio_tokens,
    runs.audio_read_tokens,
    runs.web_search_count,
    runs.reported_cost_usd,
    runs.end_tokens,
    runs.ttl_ms,
    runs.warm_up_ms,
    runs.previous_ttl_ms,
    runs.previous_warm_up_ms,
    runs.previous_end_tokens,
    runs.previous_read_tokens,
    runs.previous_uncached_tokens,
    runs.changed_setting,
    case when runs.conversation_id is not null or runs.gap_ms <= runs.horizon_ms then runs.gap_ms end as gap_ms,
    -- A sibling of the previous call reads the same entry, which had to outlive that call's pause too.
    case
        when runs.conversation_id is not null and runs.read_tokens = runs.previous_read_tokens
            and runs.read_tokens < runs.previous_end_tokens and runs.read_tokens > runs.opening_tokens
            then runs.previous_gap_ms
    end as sibling_gap_ms,
    case when runs.unread_run_ms <= runs.horizon_ms then runs.unread_run_ms end as unread_run_ms,
    case when runs.conversation_id is not null and runs.ahead_ms <= runs.horizon_ms then runs.ahead_ms end as ahead_ms,
    case when runs.conversation_id is not null and runs.ahead_ms <= runs.horizon_ms then runs.next_read_tokens end
        as next_read_tokens,
    case when runs.conversation_id is not null then coalesce(mixed.opening_tokens, runs.opening_tokens) end
        as baseline_tokens,
    case when runs.conversation_id is not null then runs.opening_read_tokens end as shared_tokens,
    coalesce(switches.is_switched_away and switches.switch_ahead_ms <= runs.horizon_ms, false) as is_switched_away,
    case when switches.is_switched_to then switches.switch_gap_ms end as switch_gap_ms,
    case when switches.is_switched_to then switches.switch_tokens end as switch_tokens,
    (select max(long_writes.change_id) from {{ ref('int_cacheledger__long_writes') }} as long_writes) as change_id
from runs
left join mixed_model_conversations as mixed on runs.stream_key = mixed.stream_key
left join model_switches as switches on runs.call_id = switches.call_id
