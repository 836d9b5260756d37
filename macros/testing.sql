{# Rows where two relations' sums differ, by `keys`. #}
{% macro differing_sums(left, right, keys, columns) %}
    select {{ keys }}, {{ sums(columns) }}
    from (
        select {{ keys }}, {{ listed(columns) }} from {{ left }} as one_side
        union all
        select {{ keys }}, {% for column in columns %}-{{ column }}{{ ', ' if not loop.last }}{% endfor %}
        from {{ right }} as other_side
    ) as sides
    group by {{ keys }}
    having {% for column in columns %}sum({{ column }}) != 0{{ ' or ' if not loop.last }}{% endfor %}
{% endmacro %}

{% macro calls_against_totals(first_span) %}
    {% set span = span_of(epoch_ms('started_at')) %}
    {{ differing_sums(
        '(select *, ' ~ span ~ ' as span, 1 as request_count from ' ~ ref('int_calls') ~ ' where ' ~ span ~ ' >= ' ~ first_span ~ ')',
        '(select * from ' ~ ref('int_call_totals') ~ ' where span >= ' ~ first_span ~ ')',
        'span',
        counts() + ['request_count']
    ) }}
{% endmacro %}
