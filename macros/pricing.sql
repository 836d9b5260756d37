{# The one rate lookup, and the one way from tokens to dollars. Real and replayed usage both pass through here. #}

{# Joins `rates` to a relation named `contexts`. The size band of the whole prompt prices all of it. #}
{% macro join_rates(at, prompt_tokens) -%}
    left join {{ ref('int_peak_hours') }} as peaks
        on contexts.platform = peaks.platform and date_trunc('hour', {{ at }}) = peaks.hour_start
    left join (
        select *, {{ hash_key(['platform', 'model', 'service_tier', 'region']) }} as price_key
        from {{ ref('int_rates') }}
    ) as rates
        on contexts.price_key = rates.price_key
        and (peaks.hour_start is not null) = rates.is_peak
        and {{ at }} >= rates.valid_from
        and {{ at }} < rates.valid_to
        and {{ prompt_tokens }} between rates.min_prompt_tokens and rates.max_prompt_tokens
{%- endmacro %}

{#
    These two always find one row. They are left joins because DuckDB expects an inner range join to keep almost
    nothing, and then builds every later hash table from the calls.
#}
{% macro join_day(at_ms) -%}
    left join {{ ref('int_days') }} as days
        on {{ span_of(at_ms) }} = days.span and {{ at_ms }} >= days.start_ms and {{ at_ms }} < days.end_ms
{%- endmacro %}

{% macro join_team(date) -%}
    left join {{ ref('int_teams') }} as teams
        on contexts.context_id = teams.context_id and {{ date }} >= teams.first_date and {{ date }} < teams.end_date
{%- endmacro %}

{% macro is_on_plan(date) -%}
    (contexts.is_subscription or (
        contexts.plan_source is not null
        and not contexts.is_cost_billed
        and {{ date }} between coalesce(contexts.subscribed_from, {{ date }})
            and coalesce(contexts.subscribed_to, {{ date }})
    ))
{%- endmacro %}

{#
    Where a record's dollars come from: `rates`, `reported` (its own figure), `free` or `none`. Rates serve
    only if every kind of token that it used has one.
#}
{% macro pricing(usage, has_reported_cost) -%}
    case
        when not contexts.is_charged then 'free'
        when contexts.hides_writes and (contexts.is_cost_billed or contexts.hides_reads) and {{ has_reported_cost }}
            then 'reported'
        when rates.input_rate is not null
            and ({{ usage }}.read_tokens = 0 or rates.read_rate is not null)
            and ({{ usage }}.write_tokens = {{ usage }}.long_write_tokens or rates.write_rate is not null)
            and ({{ usage }}.long_write_tokens = 0 or rates.long_write_rate is not null)
            and ({{ usage }}.output_tokens = 0 or rates.output_rate is not null)
            then 'rates'
        when {{ has_reported_cost }} then 'reported'
        else 'none'
    end
{%- endmacro %}

{% macro cost_basis() -%}
    case
        when is_on_plan then 'subscription'
        when pricing = 'reported' then 'reported'
        else coalesce(rate_basis, 'list')
    end
{%- endmacro %}

{# Dollars for (tokens, rate) pairs. A missing rate matters only if tokens need it. #}
{% macro cost(terms) -%}
    case pricing
        when 'free' then {{ money(0) }}
        when 'rates' then {% call _usd() %}
            {%- for tokens, rate in terms -%}
                case when {{ tokens }} = 0 then 0 else ({{ tokens }}) * ({{ rate }}) end{{ ' + ' if not loop.last }}
            {%- endfor -%}
        {% endcall %}
    end
{%- endmacro %}

{# A difference between rates. Even a free call has none that we know, if its model has no price. #}
{% macro difference(terms) %}case when input_rate is not null then {{ cost(terms) }} end{% endmacro %}

{% macro _usd() %}{{ usd(caller()) }}{% endmacro %}

{% macro cost_parts() %}
    {% set audio = 'coalesce(audio_input_rate, input_rate) - input_rate' %}
    {% set audio_read = 'coalesce(audio_read_rate, read_rate) - read_rate' %}
    {{ return({
        'uncached_cost_usd': cost([('uncached_tokens', 'input_rate'), ('audio_tokens - audio_read_tokens', audio)]),
        'read_cost_usd': cost([('read_tokens', 'read_rate'), ('audio_read_tokens', audio_read)]),
        'short_write_cost_usd': cost([('write_tokens - long_write_tokens', 'write_rate')]),
        'long_write_cost_usd': cost([('long_write_tokens', 'long_write_rate')]),
        'output_cost_usd': cost([('output_tokens', 'output_rate')]),
        'tool_cost_usd': cost([('web_search_count * 1000000', 'search_rate')]),
        'unitemised_cost_usd': "case pricing when 'reported' then reported_cost_usd when 'none' then null else "
            ~ money(0) ~ " end",
        'read_savings_usd': difference([
            ('read_tokens', 'input_rate - read_rate'), ('audio_read_tokens', audio ~ ' - (' ~ audio_read ~ ')')
        ]),
        'write_premium_usd': premium('write_tokens - long_write_tokens', 'long_write_tokens')
    }) }}
{% endmacro %}

{% macro premium(short_tokens, long_tokens) -%}
    {{ difference([(short_tokens, 'write_rate - input_rate'), (long_tokens, 'long_write_rate - input_rate')]) }}
{%- endmacro %}

{# How the first `tokens` of a prompt were billed. It holds reads, long writes, short writes and the rest, in order. #}
{% macro prefix_parts(name, tokens) -%}
    least({{ tokens }}, read_tokens) as {{ name }}_read,
    {{ clamp(tokens ~ ' - read_tokens', 'long_write_tokens') }} as {{ name }}_long,
    {{ clamp(tokens ~ ' - read_tokens - long_write_tokens', 'write_tokens - long_write_tokens') }} as {{ name }}_short,
    {{ clamp(tokens ~ ' - read_tokens - write_tokens', 'uncached_tokens') }} as {{ name }}_plain
{%- endmacro %}

{% macro prefix_columns(name) %}
    {{ return([name ~ '_read', name ~ '_long', name ~ '_short', name ~ '_plain']) }}
{% endmacro %}

{# What that prefix cost, less `rebate` for each token. #}
{% macro prefix_cost(name, rebate='0') -%}
    {%- set terms = [] -%}
    {%- for rate in ['read_rate', 'long_write_rate', 'write_rate', 'input_rate'] -%}
        {%- do terms.append((prefix_columns(name)[loop.index0], rate ~ ' - ' ~ rebate)) -%}
    {%- endfor -%}
    {{ cost(terms) }}
{%- endmacro %}

{% macro rebuild_cost() %}{{ prefix_cost('rebuilt', rebate='read_rate') }}{% endmacro %}
