{% macro money(amount) %}cast({{ amount }} as decimal(38, 14)){% endmacro %}

{# Dollars from tokens times rates per million. #}
{% macro usd(amount) %}{{ money('(' ~ amount ~ ') * 0.000001') }}{% endmacro %}

{# DuckDB sums integers into a type that would turn money into a double. #}
{% macro total(count) %}cast(sum({{ count }}) as bigint){% endmacro %}

{% macro ratio(numerator, denominator) -%}
    cast({{ numerator }} as double) / nullif(cast({{ denominator }} as double), 0)
{%- endmacro %}

{% macro clamp(value, most) %}greatest(0, least({{ value }}, {{ most }})){% endmacro %}

{# The sum of the parts that are known. Null when none is. #}
{% macro sum_known(parts) -%}
    case when coalesce({{ parts | join(', ') }}) is not null then
        {% for part in parts %}coalesce({{ part }}, 0){{ ' + ' if not loop.last }}{% endfor %}
    end
{%- endmacro %}

{# A row's part of `amount`, by weight. Rounding the running total makes the parts add up exactly. #}
{% macro share(amount, weight, partition, order, type='decimal(38, 14)') -%}
    {%- set whole = 'sum(' ~ weight ~ ') over (partition by ' ~ partition ~ ')' -%}
    {%- set running = 'sum(' ~ weight ~ ') over (partition by ' ~ partition ~ ' order by ' ~ order
        ~ ' rows unbounded preceding)' -%}
    {%- for reached in [running, '(' ~ running ~ ' - ' ~ weight ~ ')'] -%}
        {%- set part = 'cast(' ~ amount ~ ' as double) * (' ~ ratio(reached, whole) ~ ')' -%}
        case
            when {{ reached }} = {{ whole }} then cast({{ amount }} as {{ type }})
            else cast(cast(round({{ part }}, {{ 0 if type == 'bigint' else 6 }}) as decimal(38, 6)) as {{ type }})
        end{{ ' - ' if loop.first }}
    {%- endfor -%}
{%- endmacro %}

{% macro threshold(name) -%}
    (select max(amount) from {{ ref('thresholds') }} where threshold = '{{ name }}')
{%- endmacro %}

{% macro percent(fraction) %}cast(cast(round(100 * ({{ fraction }})) as bigint) as varchar) || '%'{% endmacro %}

{% macro dollars(amount) %}'$' || cast(cast({{ amount }} as decimal(18, 2)) as varchar){% endmacro %}
