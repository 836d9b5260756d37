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

{% macro calls_against_totals(start) %}
    {% set calls %}(
        select *, {{ span_of(epoch_ms('started_at')) }} as span, 1 as request_count from {{ ref('int_calls') }}
        where started_at >= {{ start }}
    ){% endset %}
    {% set totals %}(select * from {{ ref('int_call_totals') }} where started_at >= {{ start }}){% endset %}
    {{ differing_sums(calls, totals, 'span', counts() + ['request_count']) }}
{% endmacro %}
