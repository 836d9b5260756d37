{% macro money(amount) %}cast({{ amount }} as decimal(38, 14)){% endmacro %}

{# Dollars from tokens times a rate per million. #}
{% macro usd(amount) %}cast(({{ amount }}) * 0.000001 as decimal(38, 14)){% endmacro %}

{# A rate as a bill charged it. #}
{% macro scaled(rate) %}cast(cast({{ rate }} as decimal(24, 8)) * price_factor as decimal(18, 8)){% endmacro %}

{% macro ratio(numerator, denominator) -%}
    cast({{ numerator }} as double) / nullif(cast({{ denominator }} as double), 0)
{%- endmacro %}

{# A row's part of `amount`, by weight. Rounding the running total makes the parts add up exactly. #}
{% macro share(amount, weight, partition, order, type='decimal(38, 14)') -%}
    {%- set whole %}sum({{ weight }}) over (partition by {{ partition }}){% endset -%}
    {%- set running -%}
        sum({{ weight }}) over (partition by {{ partition }} order by {{ order }} rows unbounded preceding)
    {%- endset -%}
    {{ part_of(amount, running, whole, type) }} - {{ part_of(amount, running ~ ' - ' ~ weight, whole, type) }}
{%- endmacro %}

{# The billionth makes every engine round an exact half the same way. #}
{% macro part_of(amount, part, whole, type) -%}
    case
        when {{ part }} = {{ whole }} then cast({{ amount }} as {{ type }})
        else cast(cast(
            round(cast({{ amount }} as double) * ({{ ratio(part, whole) }}) + 1e-9, {{ 0 if type == 'bigint' else 6 }})
            as decimal(38, 6)
        ) as {{ type }})
    end
{%- endmacro %}

{# For messages. #}
{% macro percent(fraction) %}cast(cast(round(100 * ({{ fraction }})) as bigint) as varchar) || '%'{% endmacro %}
{% macro dollars(amount) %}'$' || cast(cast({{ amount }} as decimal(18, 2)) as varchar){% endmacro %}
