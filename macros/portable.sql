{# What DuckDB and Trino spell differently. Models use these and standard SQL, and nothing else. #}

{# A 64-bit join key. Engines hash differently, so no mart may show one or sort by one. #}
{% macro hash_key(columns) %}{{ adapter.dispatch('hash_key', 'cacheledger')(columns) }}{% endmacro %}
{% macro duckdb__hash_key(columns) %}hash({{ columns | join(', ') }}){% endmacro %}
{% macro trino__hash_key(columns) -%}
    from_big_endian_64(xxhash64(to_utf8(json_format(cast(array[
        {%- for column in columns %}cast({{ column }} as varchar){{ ', ' if not loop.last }}{% endfor -%}
    ] as json)))))
{%- endmacro %}

{% macro epoch_ms(timestamp) %}{{ adapter.dispatch('epoch_ms', 'cacheledger')(timestamp) }}{% endmacro %}
{% macro duckdb__epoch_ms(timestamp) %}epoch_ms({{ timestamp }}){% endmacro %}
{% macro trino__epoch_ms(timestamp) -%}
    {#- The cast rounds to the nearest millisecond, as DuckDB does. -#}
    date_diff('millisecond', timestamp '1970-01-01 00:00:00', cast({{ timestamp }} as timestamp(3)))
{%- endmacro %}

{# Division of non-negative integers, rounded down. #}
{% macro quotient(a, b) %}{{ adapter.dispatch('quotient', 'cacheledger')(a, b) }}{% endmacro %}
{% macro duckdb__quotient(a, b) %}(({{ a }}) // ({{ b }})){% endmacro %}
{% macro trino__quotient(a, b) %}(({{ a }}) / ({{ b }})){% endmacro %}

{# The integers from 0 to `count` - 1, in a column named n. #}
{% macro integers(count) %}{{ adapter.dispatch('integers', 'cacheledger')(count) }}{% endmacro %}
{% macro duckdb__integers(count) %}select range as n from range({{ count }}){% endmacro %}
{% macro trino__integers(count) -%}
    select sequential_number as n from table(sequence(start => 0, stop => {{ count - 1 }}))
{%- endmacro %}

{% macro add_days(date, days) %}{{ adapter.dispatch('add_days', 'cacheledger')(date, days) }}{% endmacro %}
{% macro duckdb__add_days(date, days) %}({{ date }} + cast({{ days }} as integer)){% endmacro %}
{% macro trino__add_days(date, days) %}date_add('day', {{ days }}, {{ date }}){% endmacro %}

{# The UTC timestamp at which a date begins in a time zone. #}
{% macro midnight(date, zone) %}{{ adapter.dispatch('midnight', 'cacheledger')(date, zone) }}{% endmacro %}
{% macro duckdb__midnight(date, zone) -%}
    make_timestamp(epoch_us(timezone({{ zone }}, cast({{ date }} as timestamp))))
{%- endmacro %}
{% macro trino__midnight(date, zone) -%}
    cast(at_timezone(with_timezone(cast({{ date }} as timestamp), {{ zone }}), 'UTC') as timestamp(6))
{%- endmacro %}

{% macro matches(text, regex) %}{{ adapter.dispatch('matches', 'cacheledger')(text, regex) }}{% endmacro %}
{% macro duckdb__matches(text, regex) %}regexp_matches({{ text }}, {{ regex }}){% endmacro %}
{% macro trino__matches(text, regex) %}regexp_like({{ text }}, {{ regex }}){% endmacro %}

{% macro json_value(json, key) %}{{ adapter.dispatch('json_value', 'cacheledger')(json, key) }}{% endmacro %}
{% macro duckdb__json_value(json, key) -%}
    cast(cast({{ json }} as json) as map (varchar, varchar))[{{ key }}]
{%- endmacro %}
{% macro trino__json_value(json, key) -%}
    element_at(cast(json_parse({{ json }}) as map (varchar, varchar)), {{ key }})
{%- endmacro %}

{# `lag` or `lead`, passing over nulls. #}
{% macro nearest(function, value) %}{{ adapter.dispatch('nearest', 'cacheledger')(function, value) }}{% endmacro %}
{% macro duckdb__nearest(function, value) %}{{ function }}({{ value }} ignore nulls){% endmacro %}
{% macro trino__nearest(function, value) %}{{ function }}({{ value }}) ignore nulls{% endmacro %}

{% macro with_commas(number) %}{{ adapter.dispatch('with_commas', 'cacheledger')(number) }}{% endmacro %}
{% macro duckdb__with_commas(number) %}format('{:,}', cast({{ number }} as bigint)){% endmacro %}
{% macro trino__with_commas(number) %}format('%,d', cast({{ number }} as bigint)){% endmacro %}

{# For a large CTE with several readers, each of which wants only some columns. Trino never materializes one. #}
{% macro inlined() %}{{ adapter.dispatch('inlined', 'cacheledger')() }}{% endmacro %}
{% macro duckdb__inlined() %}not materialized{% endmacro %}
{% macro trino__inlined() %}{% endmacro %}

{# Sixty bits of the text's MD5, equal on every engine. #}
{% macro rate_id(text) %}{{ adapter.dispatch('rate_id', 'cacheledger')(text) }}{% endmacro %}
{% macro duckdb__rate_id(text) %}cast('0x' || substr(md5({{ text }}), 1, 15) as bigint){% endmacro %}
{% macro trino__rate_id(text) %}from_base(substr(to_hex(md5(to_utf8({{ text }}))), 1, 15), 16){% endmacro %}
