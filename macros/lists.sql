{# Lists of columns and words, as SQL spells them. #}

{% macro listed(columns, relation=none) -%}
    {% for column in columns %}{{ relation ~ '.' if relation }}{{ column }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro select_as(expressions) -%}
    {% for name, expression in expressions.items() -%}
        {{ expression }} as {{ name }}{{ ',\n' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{% macro sums(columns) -%}
    {% for column in columns -%}
        {{ 'sum(' ~ column ~ ')' if column.endswith('_usd') else total(column) }} as {{ column }}
        {{- ',\n' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{% macro one_of(words) %}('{{ words | join("', '") }}'){% endmacro %}

{% macro equal_on(columns, left, right) -%}
    {% for column in columns -%}
        {{ left }}.{{ column }} = {{ right }}.{{ column }}{{ ' and ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{% macro daily_keys() %}usage_date, team, provider, platform, model, cost_basis{% endmacro %}

{% macro call_keys() %}request_id, iteration, started_at, conversation_id, source, {{ daily_keys() }}{% endmacro %}
