{#
    How any record finds its date, team and rates, once its label set is joined as `labels`. The first two always find
    a row. They are left joins because DuckDB expects an inner range join to keep almost nothing, and then builds every
    later hash table from the calls.
#}
{% macro join_day(at_ms) -%}
    left join {{ ref('int_cacheledger__days') }} as days
        on {{ span_of(at_ms) }} = days.span and {{ at_ms }} >= days.start_ms and {{ at_ms }} < days.end_ms
{%- endmacro %}

{% macro join_team(date) -%}
    left join {{ ref('int_cacheledger__teams') }} as teams
        on labels.label_set_id = teams.label_set_id and {{ date }} >= teams.first_date and {{ date }} < teams.end_date
{%- endmacro %}

{# The size band of the whole prompt prices all of it. #}
{% macro join_rates(at, prompt_tokens) -%}
    left join {{ ref('int_cacheledger__peak_hours') }} as peaks
        on labels.platform = peaks.platform
        and {{ quotient(epoch_ms(at), 3600000) }} % 168 = peaks.hour_of_week
        and {{ at }} >= peaks.valid_from
        and {{ at }} < peaks.valid_to
    left join {{ ref('int_cacheledger__rates') }} as rates
        on labels.price_key = rates.price_key
        and (peaks.platform is not null) = rates.is_peak
        and {{ at }} >= rates.valid_from
        and {{ at }} < rates.valid_to
        and {{ prompt_tokens }} between rates.min_prompt_tokens and rates.max_prompt_tokens
{%- endmacro %}

{# Paid for by a flat fee, and not by the token: a subscription, or committed capacity. #}
{% macro is_on_plan(date) -%}
    (labels.is_subscription or coalesce({{ date }} between labels.capacity_from and labels.capacity_to, false) or (
        labels.plan_source is not null
        and not labels.is_cost_billed
        and {{ date }} between coalesce(labels.subscribed_from, {{ date }})
        and coalesce(labels.subscribed_to, {{ date }})
    ))
{%- endmacro %}

{# Where a call's dollars come from. Rates serve only if every kind of token that it used has one. #}
{% macro priced_by(call) -%}
    case
        when not labels.is_charged then 'free'
        when labels.hides_writes and (labels.is_cost_billed or labels.hides_reads)
            and {{ call }}.reported_cost_usd is not null
            then 'reported'
        when rates.input_rate is not null
            and ({{ call }}.read_tokens = 0 or rates.read_rate is not null)
            and ({{ call }}.write_tokens = {{ call }}.long_write_tokens or rates.write_rate is not null)
            and ({{ call }}.long_write_tokens = 0 or rates.long_write_rate is not null)
            and ({{ call }}.output_tokens = 0 or rates.output_rate is not null)
            then 'rates'
        when {{ call }}.reported_cost_usd is not null then 'reported'
        else 'none'
    end
{%- endmacro %}
