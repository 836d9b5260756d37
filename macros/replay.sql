{#
    What a call would have read had entries lived `lifetime_ms`: the longest prefix that survives. A read that
    was seen outranks the clock, unless it needed a longer lifetime than this one.
#}
{% macro replayed_reads(lifetime_ms, is_long=false) -%}
    case
        when warm_tokens > read_tokens and idle_ms <= {{ lifetime_ms }} then
            {% if is_long %}
                -- Where reads do not extend it, an entry that never grows is written again once a lifetime.
                case
                    when reads_refresh_long_ttl or warm_tokens < end_tokens then warm_tokens
                    else warm_tokens - {{ quotient('(warm_tokens - read_tokens) * idle_ms', 'long_ttl_ms + idle_ms') }}
                end
            {% else %}
                warm_tokens
            {% endif %}
        when read_age_ms <= {{ lifetime_ms }} or coalesce(previous_ttl_ms, ttl_ms, long_ttl_ms, 0) <= {{ lifetime_ms }}
            then read_tokens
        when shared_idle_ms <= {{ lifetime_ms }} then least(shared_tokens, read_tokens)
        else 0
    end
{%- endmacro %}

{# A policy changes only how the cached part of each prompt divides between reads and writes. #}
{% macro replayed_cost(policy, write_rate, is_offered) -%}
    {%- set reads = policy ~ '_reads' -%}
    case when has_timeline and not hides_writes and {{ is_offered }} then
        uncached_cost_usd + read_cost_usd + {{ cost([
            (reads ~ ' - read_tokens' ~ (' + ping_tokens' if policy == 'keep_alive' else ''), 'read_rate'),
            ('read_tokens + write_tokens - ' ~ reads, write_rate)
        ]) }}
    end
{%- endmacro %}

{# Past this many pings, writing the entry again would have cost less. #}
{% macro break_even_pings(write_rate, read_rate) -%}
    cast(floor({{ cacheledger.ratio(write_rate ~ ' - ' ~ read_rate, read_rate) }} + 1e-9) as bigint)
{%- endmacro %}
