{# The one way from tokens to dollars, for a call or for a sum of calls. Each reads `priced_by` and the rates. #}

{# A missing rate matters only if tokens need it. #}
{% macro cost(tokens, rate) -%}
    case
        when priced_by = 'free' or (priced_by = 'rates' and {{ tokens }} = 0) then {{ money(0) }}
        when priced_by = 'rates' then {{ usd('(' ~ tokens ~ ') * (' ~ rate ~ ')') }}
    end
{%- endmacro %}

{# Audio is counted among the other input, and costs this much more. #}
{% macro audio_extra(list='') %}coalesce({{ list }}audio_input_rate - {{ list }}input_rate, 0){% endmacro %}
{% macro audio_read_extra(list='') %}coalesce({{ list }}audio_read_rate - {{ list }}read_rate, 0){% endmacro %}

{% macro cost_parts() -%}
    {{ cost('uncached_tokens', 'input_rate') }} + {{ cost('audio_tokens - audio_read_tokens', audio_extra()) }}
        as uncached_cost_usd,
    {{ cost('read_tokens', 'read_rate') }} + {{ cost('audio_read_tokens', audio_read_extra()) }} as read_cost_usd,
    {{ cost('write_tokens - long_write_tokens', 'write_rate') }} as short_write_cost_usd,
    {{ cost('long_write_tokens', 'long_write_rate') }} as long_write_cost_usd,
    {{ cost('output_tokens', 'output_rate') }} as output_cost_usd,
    {{ cost('web_search_count * 1000000', 'search_rate') }} as tool_cost_usd,
    case priced_by when 'reported' then reported_cost_usd when 'none' then null else 0 end as unitemised_cost_usd,
    case when priced_by != 'none' then {{ money(0) }} end as storage_cost_usd,
    case when not (hides_reads or hides_writes) then {{ read_savings() }} end as read_savings_usd,
    case when not hides_reads then {{ write_premium('write_tokens - long_write_tokens', 'long_write_tokens') }} end
        as write_premium_usd
{%- endmacro %}

{# These two are differences between rates. Even a free call has none that we know, if its model has no price. #}
{% macro read_savings() -%}
    case when input_rate is not null then
        {{ cost('read_tokens', 'input_rate - read_rate') }}
        + {{ cost('audio_read_tokens', audio_extra() ~ ' - ' ~ audio_read_extra()) }}
    end
{%- endmacro %}

{% macro write_premium(short_tokens, long_tokens) -%}
    case when input_rate is not null and not hides_writes then
        {{ cost(short_tokens, 'write_rate - input_rate') }} + {{ cost(long_tokens, 'long_write_rate - input_rate') }}
    end
{%- endmacro %}

{# All the parts together. With `list_`, at the rates before prices.csv. Searches with no rate are left out. #}
{% macro whole_cost(list='') -%}
    {{ cost('uncached_tokens', list ~ 'input_rate') }}
    + {{ cost('audio_tokens - audio_read_tokens', audio_extra(list)) }}
    + {{ cost('read_tokens', list ~ 'read_rate') }}
    + {{ cost('audio_read_tokens', audio_read_extra(list)) }}
    + {{ cost('write_tokens - long_write_tokens', list ~ 'write_rate') }}
    + {{ cost('long_write_tokens', list ~ 'long_write_rate') }}
    + {{ cost('output_tokens', list ~ 'output_rate') }}
    + {{ cost('web_search_count * 1000000', 'coalesce(' ~ list ~ 'search_rate, 0)') }}
{%- endmacro %}

{# How the first `tokens` of a prompt were billed. It holds reads, long writes, short writes and the rest, in order. #}
{% macro prefix_parts(name, tokens) -%}
    least({{ tokens }}, read_tokens) as {{ name }}_read,
    greatest(0, least({{ tokens }} - read_tokens, long_write_tokens)) as {{ name }}_long,
    greatest(0, least({{ tokens }} - read_tokens - long_write_tokens, write_tokens - long_write_tokens))
        as {{ name }}_short,
    greatest(0, least({{ tokens }} - read_tokens - write_tokens, uncached_tokens)) as {{ name }}_uncached
{%- endmacro %}

{% macro prefix_cost(name) -%}
    ({{ cost(name ~ '_read', 'read_rate') }}
    + {{ cost(name ~ '_long', 'long_write_rate') }}
    + {{ cost(name ~ '_short', 'write_rate') }}
    + {{ cost(name ~ '_uncached', 'input_rate') }})
{%- endmacro %}

{# What missed tokens cost beyond a read. #}
{% macro rebuild_cost(name='rebuilt') -%}
    {{ cost(name ~ '_long', 'long_write_rate - read_rate') }}
    + {{ cost(name ~ '_short', 'write_rate - read_rate') }}
    + {{ cost(name ~ '_uncached', 'input_rate - read_rate') }}
{%- endmacro %}

{#
    What a call would have read had entries lived `lifetime_ms`: the longest prefix that survives. A read that
    was seen outranks the clock, unless it needed a longer lifetime than this one.
#}
{% macro replayed_reads(lifetime_ms) -%}
    case
        when warm_tokens > read_tokens and idle_ms <= {{ lifetime_ms }} then warm_tokens
        when read_age_ms <= {{ lifetime_ms }} or coalesce(previous_ttl_ms, ttl_ms, long_ttl_ms, 0) <= {{ lifetime_ms }}
            then read_tokens
        when shared_idle_ms <= {{ lifetime_ms }} then least(shared_tokens, read_tokens)
        else 0
    end
{%- endmacro %}

{# A policy changes only how the cached part of each prompt divides between reads and writes. #}
{% macro replayed_cost(reads, write_rate) -%}
    uncached_cost_usd + read_cost_usd
    + {{ cost(reads ~ ' - read_tokens', 'read_rate') }}
    + {{ cost('read_tokens + write_tokens - ' ~ reads, write_rate) }}
{%- endmacro %}

{# Past this many pings, writing the entry again would have cost less. #}
{% macro break_even_pings() -%}
    cast(floor({{ ratio('write_rate - read_rate', 'read_rate') }} + 1e-9) as bigint)
{%- endmacro %}
