-- Without ids, a conversation that resumes after its cache expired matches nothing exactly. What shows is a growing
-- chain that stops, and then a large write a little longer than its end. That is a guess, so its misses are bounds.
{% set tail = incremental_tail() %}

with steps as ({{ integers(8) }}),

writes as (
    select
        {{ listed(['call_key', 'started_at', 'at_ms', 'end_tokens'], 'calls') }},
        contexts.scope_key,
        contexts.short_ttl_ms,
        contexts.long_ttl_ms,
        coalesce(matches.extends_write and matches.matched_tokens is null, false) as is_chain_end,
        not coalesce(matches.extends_write, false) and calls.write_tokens > calls.read_tokens as is_restart
    from {{ ref('int_call_steps') }} as calls
    inner join {{ ref('int_contexts') }} as contexts on calls.context_id = contexts.context_id
    left join {{ ref('int_prefix_matches') }} as matches
        on calls.call_key = matches.call_key and calls.started_at = matches.started_at and matches.extends_write
    where calls.conversation_id is null and calls.ttl_ms < contexts.long_ttl_ms and contexts.has_timeline
    {% if not tail.is_whole %} and calls.started_at >= {{ tail.lead_in }} {% endif %}
),

-- Only pauses within the long lifetime are sought, so a chain's end is offered to its own period and the next.
offered as (
    select
        writes.*,
        {{ quotient('writes.at_ms', 'writes.long_ttl_ms') }} + steps.n as period
    from writes
    cross join steps
    where (writes.is_chain_end and steps.n <= 1) or (writes.is_restart and steps.n = 0)
),

ordered as (
    select
        *,
        count(case when is_chain_end then 1 end) over (
            partition by scope_key, period order by end_tokens, is_restart, call_key rows unbounded preceding
        ) as end_number
    from offered
),

-- The nearest few lengths are tried, because a plain range join is quadratic.
restarts as (
    select
        ordered.*,
        ordered.end_number - steps.n as tried_number
    from ordered
    cross join steps
    where ordered.is_restart {% if not tail.is_whole %} and ordered.started_at >= {{ tail.start }} {% endif %}
)

select
    restarts.call_key,
    restarts.started_at,
    max(ends.end_tokens) as resumed_tokens,
    max_by(restarts.at_ms - ends.at_ms, ends.end_number) as resumed_after_ms
from restarts
inner join ordered as ends
    on restarts.scope_key = ends.scope_key and restarts.period = ends.period and restarts.tried_number = ends.end_number
where ends.is_chain_end
    and restarts.at_ms - ends.at_ms between ends.short_ttl_ms + 1 and ends.long_ttl_ms
    and ends.end_tokens * 100 >= restarts.end_tokens * {{ threshold('resumed_percent') }}
group by restarts.call_key, restarts.started_at
