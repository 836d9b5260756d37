{# The shortest time in which three calls in a row, this among them, read nothing. #}
{% macro cold_run_ms(window) -%}
    {%- set times = [
        'lag(unread_at_ms, 2) over ' ~ window, 'lag(unread_at_ms) over ' ~ window, 'unread_at_ms',
        'lead(unread_at_ms) over ' ~ window, 'lead(unread_at_ms, 2) over ' ~ window
    ] -%}
    least(
        {% for first, middle, last in zip(times, times[1:], times[2:]) %}
            coalesce({{ last }} - {{ first }} + 0 * {{ middle }}, {{ never_ms() }}){{ ',' if not loop.last }}
        {% endfor %}
    )
{%- endmacro %}

{#
    Parts of int_prefix_matches.

    A first call may read a prefix that ends inside a write, such as the system prompt in another call's whole
    prompt. The latest live write that spans it gets the credit. Only the last few writes are tried, because a
    plain range join is quadratic. Cold writes are numbered apart, lest many small ones crowd them out.
#}
{% macro spanning_writes(lookback=12) %}
write_order as (
    select
        *,
        count(case when is_write then 1 end) over (
            partition by scope_key, is_cold order by at_ms, is_write, call_key rows unbounded preceding
        ) as write_number
    from (
        select call_key, started_at, at_ms, scope_key, false as is_write, read_tokens, end_tokens,
            cast(null as bigint) as head_tokens, cast(null as bigint) as ttl_ms, cast(null as bigint) as long_ttl_ms,
            kinds.is_cold
        from neighbours
        cross join (values (true), (false)) as kinds (is_cold)
        where is_read and is_first and not coalesce(previous_use_ms <= coalesce(previous_ttl_ms, ttl_ms), false)
        union all
        select call_key, started_at, at_ms, scope_key, true, read_tokens, end_tokens,
            read_tokens + long_write_tokens, ttl_ms, long_ttl_ms, read_tokens = 0
        from calls
        where write_tokens > 0 and is_loose
    ) as orphans_and_writes
),

spans as (
    select * from (
        select
            readers.call_key as reader_key,
            readers.started_at as reader_started_at,
            writers.call_key as writer_key,
            writers.started_at as writer_started_at,
            readers.read_tokens - writers.read_tokens as spanned_tokens,
            readers.at_ms - writers.at_ms as idle_ms,
            row_number() over (partition by readers.call_key order by writers.at_ms desc, writers.call_key desc)
                as recency
        from (
            select orphans.*, orphans.write_number - steps.n as tried_number
            from write_order as orphans
            cross join ({{ integers(lookback) }}) as steps
            where not orphans.is_write
        ) as readers
        inner join write_order as writers
            on readers.scope_key = writers.scope_key
            and readers.is_cold = writers.is_cold
            and readers.tried_number = writers.write_number
        where writers.is_write
            and readers.read_tokens between writers.read_tokens + 1 and writers.end_tokens - 1
            and readers.at_ms - writers.at_ms
            <= case when readers.read_tokens <= writers.head_tokens then writers.long_ttl_ms else writers.ttl_ms end
    ) as tried
    where recency = 1
)
{% endmacro %}

{#
    When a conversation's own entry expires, other conversations may have kept its opening alive. This is the
    time since any call used that opening.
#}
{% macro shared_prefix_ages() %}
shared_prefix_ages as (
    select call_key, started_at, shared_idle_ms from (
        select
            *,
            at_ms - lag(at_ms) over (partition by scope_key, shared_tokens order by at_ms, call_key) as shared_idle_ms
        from calls
        where shared_tokens > 0
    ) as ages
    where (is_late or is_first) and shared_idle_ms <= long_ttl_ms
)
{% endmacro %}

{# Part of int_call_steps: the tail's calls, and the earlier ones that can be their neighbours. #}
{% macro calls_in_reach(tail) %}
{% if not tail.is_whole %}
active as (
    select distinct conversation_id from {{ ref('int_calls') }} where started_at >= {{ tail.start }}
),
{% endif %}

calls_in_reach as {{ inlined() }} (
    select * from {{ ref('int_calls') }}
    {% if not tail.is_whole %}
        where started_at >= {{ tail.lead_in }} and (started_at >= {{ tail.start }} or conversation_id is null)
        union all
        -- A conversation may resume after any pause. Finding the earliest first spares reading all of raw.
        select * from {{ ref('int_calls') }}
        where started_at < {{ tail.start }}
            and conversation_id in (select conversation_id from active)
            and started_at >= (
                select min(started_at) from {{ this }} where conversation_id in (select conversation_id from active)
            )
    {% endif %}
)
{% endmacro %}
