-- A prefix's length is its fingerprint. Matching lengths within a cache scope finds what a conversation's
-- order cannot: branches, sharing between conversations, and traffic that has no conversation ids.
{% set tail = incremental_tail() %}

with calls as (
    select
        {{ listed(['call_key', 'started_at', 'at_ms', 'read_tokens', 'write_tokens', 'long_write_tokens'], 'steps') }},
        {{ listed(['end_tokens', 'cold_ms', 'shared_tokens'], 'steps') }},
        contexts.scope_key,
        contexts.short_ttl_ms,
        coalesce(contexts.long_ttl_ms, contexts.short_ttl_ms) as long_ttl_ms,
        coalesce(steps.ttl_ms, contexts.short_ttl_ms) as ttl_ms,
        case when steps.conversation_id is not null then {{ hash_key(['steps.conversation_id']) }} end
            as conversation_key,
        steps.conversation_id is null or steps.gap_ms is null as is_first,
        -- A call that extends its own conversation needs no match, and any that it found would be chance.
        steps.conversation_id is null or steps.write_tokens = 0
        or steps.read_tokens != coalesce(steps.previous_end_tokens, -1) as is_loose,
        steps.gap_ms > contexts.short_ttl_ms as is_late
    from {{ ref('int_call_steps') }} as steps
    inner join {{ ref('int_contexts') }} as contexts on steps.context_id = contexts.context_id
    where contexts.has_timeline and (contexts.bills_writes or contexts.needs_opt_in or steps.write_tokens > 0)
    {% if not tail.is_whole %} and steps.started_at >= {{ tail.lead_in }} {% endif %}
),

-- Each use of a prefix: reading it, writing up to it, or writing the long-lived part that ends there.
uses as (
    {% for kind, length, ttl, condition in [
        ('read', 'read_tokens', 'ttl_ms', 'read_tokens > 0'),
        ('write', 'end_tokens', 'ttl_ms', 'write_tokens > 0'),
        ('head', 'read_tokens + long_write_tokens', 'long_ttl_ms', 'long_write_tokens between 1 and write_tokens - 1')
    ] %}
        {{ 'union all' if not loop.first }}
        select
            {{ listed(['call_key', 'started_at', 'at_ms', 'scope_key', 'conversation_key']) }},
            {{ listed(['is_loose', 'is_first', 'cold_ms', 'read_tokens', 'end_tokens']) }},
            {{ kind == 'read' }} as is_read,
            {{ length }} as prefix_tokens,
            {{ ttl }} as ttl_ms
        from calls
        where {{ condition }}
    {% endfor %}
),

neighbours as (
    select
        *,
        {% for side, function in [('previous', 'lag'), ('next', 'lead')] %}
            nullif(least(
                coalesce(abs(at_ms - {{ function }}(at_ms) over prefix), {{ never_ms() }}), {{ horizon_ms() }} + 1
            ), {{ horizon_ms() }} + 1) as {{ side }}_use_ms,
        {% endfor %}
        lag(is_read) over prefix or lag(read_tokens) over prefix = read_tokens as repeats_previous,
        lag(cold_ms) over prefix as previous_cold_ms,
        lag(is_read) over prefix as follows_read,
        lag(case when not is_read then ttl_ms end) over prefix as previous_ttl_ms,
        lead(is_loose and not is_read) over prefix and lead(read_tokens) over prefix = read_tokens as is_rewritten,
        {{ nearest('lead', 'case when is_read and is_loose then at_ms end') }} over prefix - at_ms as next_read_ms,
        {{ nearest('lead', 'case when is_read and is_loose then coalesce(conversation_key, 0) end') }} over prefix
        = conversation_key as is_read_at_home
    from uses
    where
        exists (
            select 1 from uses as loose
            where loose.is_loose and loose.scope_key = uses.scope_key and loose.prefix_tokens = uses.prefix_tokens
        )
    window prefix as (partition by scope_key, prefix_tokens order by at_ms, is_read, call_key)
),

{{ spanning_writes() }},

{{ shared_prefix_ages() }},

findings as (
    select
        call_key,
        started_at,
        case
            when not is_read and not coalesce(is_rewritten and next_use_ms is not null, false)
                and (next_read_ms <= ttl_ms or (is_read_at_home and next_read_ms <= {{ horizon_ms() }}))
                then prefix_tokens - read_tokens
        end as matched_tokens,
        case when not is_read and prefix_tokens = end_tokens and is_rewritten then next_use_ms end
            as rewritten_after_ms,
        case when is_read and is_loose then previous_use_ms end as read_idle_ms,
        case when is_loose and prefix_tokens = end_tokens then next_use_ms end as next_use_ms,
        case when not is_read and is_loose and prefix_tokens = end_tokens and repeats_previous then previous_use_ms end
            as rewrite_idle_ms,
        -- Parallel calls are followed by reads. Prompts of one length that nobody ever reads are not.
        not is_read and is_loose and prefix_tokens = end_tokens and repeats_previous and not follows_read
        and previous_use_ms < previous_cold_ms and next_read_ms <= ttl_ms as is_parallel,
        is_read and is_loose and not follows_read and previous_use_ms is not null as extends_write,
        cast(null as bigint) as spanned_tokens,
        cast(null as bigint) as shared_idle_ms
    from neighbours
    -- noqa: disable=LT09
    union all
    select writer_key, writer_started_at, null, null, null, null, null, null, null, spanned_tokens, null from spans
    union all
    select reader_key, reader_started_at, null, null, idle_ms, null, null, null, null, null, null from spans
    union all
    select call_key, started_at, null, null, null, null, null, null, null, null, shared_idle_ms
    from shared_prefix_ages
),
-- noqa: enable=LT09

{% set measures = [
    'matched_tokens', 'spanned_tokens', 'rewritten_after_ms', 'read_idle_ms', 'next_use_ms', 'rewrite_idle_ms',
    'shared_idle_ms'
] %}
matches as (
    select
        call_key,
        min(started_at) as started_at,
        {% for measure in measures %}
            max({{ measure }}) as {{ measure }},
        {% endfor %}
        coalesce(bool_or(is_parallel), false) as is_parallel,
        coalesce(bool_or(extends_write), false) as extends_write
    from findings
    where coalesce({{ listed(measures) }}) is not null
    group by call_key
)

select * from matches
{% if not tail.is_whole %} where started_at >= {{ tail.start }} {% endif %}
