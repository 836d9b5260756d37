{#
    Which key, workspace and model a row is compared under. A dimension tells rows apart only if every export
    in the partition has it, in one form: a name cannot be told from an id that nothing translates.
#}
{% macro comparable(name, partition) -%}
    {% for column in ['api_key', 'workspace'] %}
        case
            when bool_and(has_{{ column }}_id) over (partition by {{ partition }})
                or bool_and(has_{{ column }}_name) over (partition by {{ partition }})
                then {{ column }}
        end as {{ name }}_{{ column }},
    {% endfor %}
    case when bool_and(has_model) over (partition by {{ partition }}) then item end as {{ name }}_item
{%- endmacro %}

{# A weighted sum, which is likely to differ wherever one of the columns does. #}
{% macro fingerprint(columns) -%}
    0 {% for column in columns %} + {{ loop.index ** 2 }} * coalesce({{ column }}, 0) {% endfor %}
{%- endmacro %}

{# Keys of two forms cannot be compared: one may be the other's name. #}
{% macro key_form(api_key) -%}
    case
        when {{ api_key }} is null then 'none'
        when {{ matches(api_key, "'^(api)?key_[A-Za-z0-9]{12,}$'") }} then 'id'
        else 'name'
    end
{%- endmacro %}

{# The provider's own day, which is the UTC day unless its daily reports begin at another hour. #}
{% macro join_report_date(span) -%}
    left join {{ ref('int_report_dates') }} as report_dates
        on contexts.platform = report_dates.platform and {{ span }} = report_dates.span
{%- endmacro %}

{% macro report_date(span) -%}
    coalesce(report_dates.report_date, {{ add_days("date '1970-01-01'", quotient(span, 3)) }})
{%- endmacro %}

{# Each kind of line on a report or bill: what it counts, its rate, and its part of the cost. #}
{% macro line_kinds() %}
    {{ return({
        'uncached_input': ('uncached_tokens', 'input_rate', 'uncached_cost_usd'),
        'cache_read': ('read_tokens', 'read_rate', 'read_cost_usd'),
        'cache_write_short': ('write_tokens - long_write_tokens', 'write_rate', 'short_write_cost_usd'),
        'cache_write_long': ('long_write_tokens', 'long_write_rate', 'long_write_cost_usd'),
        'output': ('output_tokens', 'output_rate', 'output_cost_usd'),
        'web_search': ('web_search_count', 'search_rate * 1000000', 'tool_cost_usd'),
        'audio': ('audio_tokens', none, none),
        'audio_read': ('audio_read_tokens', none, none),
        'request': ('request_count', none, none),
        'unitemised': (none, none, 'unitemised_cost_usd')
    }) }}
{% endmacro %}

{% macro cross_join_kinds() -%}
    cross join (
        values {% for kind in line_kinds() %}({{ loop.index }}, '{{ kind }}'){{ ', ' if not loop.last }}{% endfor %}
    ) as kinds (kind_number, kind)
{%- endmacro %}

{% macro by_kind(part, kind='kinds.kind') -%}
    {%- set position = ['count', 'rate', 'cost'].index(part) -%}
    case {{ kind }}
        {% for name, parts in line_kinds().items() if parts[position] %}
            when '{{ name }}' then {{ parts[position] }}
        {% endfor %}
    end
{%- endmacro %}

{# Bills are rounded to the cent, row by row. #}
{% macro rounding_usd(row_count) %}0.005 * {{ row_count }}{% endmacro %}
