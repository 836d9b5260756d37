-- Each call beside its neighbours in its stream: its conversation or, lacking an id, its sender's calls.
{% set tail = incremental_tail() %}
{% set order = 'at_ms, iteration, read_tokens, call_key' %}

with {{ calls_in_reach(tail) }},

calls as {{ inlined() if tail.is_whole }} (
    select
        {{ listed(['call_key', 'context_id', 'request_id', 'iteration', 'started_at'] + counts(), 'calls') }},
        {{ listed(['reported_cost_usd'] + call_details(), 'calls') }},
        contexts.service_tier in ('fast', 'priority', 'ultrafast') as is_fast,
        contexts.scope_key,
        case
            when not contexts.has_timeline then {{ hash_key(['calls.call_key']) }}
            when calls.conversation_id is null then contexts.sender_key
            else {{ hash_key(['calls.conversation_id', 'contexts.home_key']) }}
        end as stream_key,
        {{ epoch_ms('calls.started_at') }} as at_ms,
        least(
            coalesce(nullif({{ epoch_ms('calls.ended_at') }} - {{ epoch_ms('calls.started_at') }}, 0), 3600000),
            {{ threshold('first_token_seconds') }} * 1000
        ) as cold_ms,
        -- What the next call can read. An automatic cache, or none, shows no end, so it is the whole prompt.
        case
            when calls.write_tokens > 0 or (calls.read_tokens > 0 and (contexts.bills_writes or contexts.needs_opt_in))
                then calls.read_tokens + calls.write_tokens
            else calls.uncached_tokens + calls.read_tokens
        end as end_tokens,
        case
            when calls.write_tokens = 0 then null
            when calls.write_tokens = calls.long_write_tokens then contexts.long_ttl_ms
            else contexts.short_ttl_ms
        end as ttl_ms,
        case when calls.read_tokens = 0 then {{ epoch_ms('calls.started_at') }} end as unread_at_ms,
        case when calls.read_tokens > 0 and calls.conversation_id is null then calls.read_tokens end as hit_tokens,
        case when calls.read_tokens > 0 and calls.conversation_id is null then {{ epoch_ms('calls.started_at') }} end
            as hit_at_ms
    from calls_in_reach as calls
    inner join {{ ref('int_contexts') }} as contexts on calls.context_id = contexts.context_id
),

-- Conversations that use several models.
mixed as (
    select
        stream_key,
        min_by(uncached_tokens + read_tokens + write_tokens, row({{ order }})) as opening_tokens
    from calls
    where conversation_id is not null
    group by stream_key
    having min(scope_key) != max(scope_key)
),

turns as (
    select
        call_key,
        scope_key != lead(scope_key) over conversation as is_switched_away,
        scope_key != lag(scope_key) over conversation as is_switched_to,
        lead(at_ms) over conversation - at_ms as switch_ahead_ms,
        at_ms - lag(at_ms) over conversation as switch_gap_ms,
        lag(end_tokens) over conversation as switch_tokens
    from calls
    -- An advisor or a fallback works beside the conversation's model, and does not replace it.
    where iteration <= 1 and stream_key in (select mixed.stream_key from mixed)
    window conversation as (partition by stream_key order by {{ order }})
),

-- The first and last calls of each stretch on one model.
switches as (
    select * from turns
    where is_switched_away or is_switched_to
),

steps as (
    select
        *,
        at_ms - lag(at_ms) over stream as gap_ms,
        lag(at_ms) over stream - lag(at_ms, 2) over stream as previous_gap_ms,
        lag(end_tokens) over stream as previous_end_tokens,
        lag(read_tokens) over stream as previous_read_tokens,
        lag(ttl_ms) over stream as previous_ttl_ms,
        lag(cold_ms) over stream as previous_cold_ms,
        case
            when effort != lag(effort) over stream then 'effort'
            when is_fast != lag(is_fast) over stream then 'speed'
            when client_version != lag(client_version) over stream then 'client_version'
        end as changed_setting,
        lead(at_ms) over stream - at_ms as ahead_ms,
        lead(read_tokens) over stream as next_read_tokens,
        {{ cold_run_ms('stream') }} as cold_run_ms,
        -- Without ids, equal hits before and after a call show the prefix that it should have read.
        case
            when {{ nearest('lag', 'hit_tokens') }} over stream = {{ nearest('lead', 'hit_tokens') }} over stream
                and {{ nearest('lead', 'hit_at_ms') }} over stream - {{ nearest('lag', 'hit_at_ms') }} over stream
                <= {{ horizon_ms() }}
                then {{ nearest('lag', 'hit_tokens') }} over stream
        end as steady_read_tokens,
        first_value(uncached_tokens + read_tokens + write_tokens) over so_far as opening_tokens,
        first_value(read_tokens) over so_far as opening_read_tokens
    from calls
    window
        stream as (partition by stream_key, scope_key order by {{ order }}),
        so_far as (stream rows unbounded preceding)
)

select
    {{ listed(['call_key', 'context_id', 'request_id', 'iteration', 'started_at', 'at_ms'] + counts(), 'steps') }},
    {{ listed(['reported_cost_usd', 'conversation_id', 'follows', 'diagnosis', 'explicit_cache', 'tags'], 'steps') }},
    {{ listed(['end_tokens', 'ttl_ms', 'cold_ms', 'previous_ttl_ms', 'previous_cold_ms'], 'steps') }},
    {{ listed(['changed_setting', 'previous_end_tokens', 'previous_read_tokens', 'steady_read_tokens'], 'steps') }},
    case when steps.conversation_id is not null or steps.gap_ms <= {{ horizon_ms() }} then steps.gap_ms end as gap_ms,
    -- A sibling of the previous call reads the same entry, which had to outlive that call's pause too.
    case
        when steps.conversation_id is not null and steps.read_tokens = steps.previous_read_tokens
            and steps.read_tokens < steps.previous_end_tokens and steps.read_tokens > steps.opening_tokens
            then steps.previous_gap_ms
    end as sibling_gap_ms,
    case when steps.cold_run_ms <= {{ horizon_ms() }} then steps.cold_run_ms end as cold_run_ms,
    {% for column in ['ahead_ms', 'next_read_tokens'] %}
        case when steps.conversation_id is not null and steps.ahead_ms <= {{ horizon_ms() }} then steps.{{ column }} end
            as {{ column }},
    {% endfor %}
    case when steps.conversation_id is not null then coalesce(mixed.opening_tokens, steps.opening_tokens) end
        as baseline_tokens,
    case when steps.conversation_id is not null then steps.opening_read_tokens end as shared_tokens,
    coalesce(switches.is_switched_away and switches.switch_ahead_ms <= {{ horizon_ms() }}, false) as is_switched_away,
    case when switches.is_switched_to then switches.switch_gap_ms end as switch_gap_ms,
    case when switches.is_switched_to then switches.switch_tokens end as switch_tokens
from steps
left join mixed on steps.stream_key = mixed.stream_key
left join switches on steps.call_key = switches.call_key
{% if not tail.is_whole %} where steps.started_at >= {{ tail.start }} {% endif %}
