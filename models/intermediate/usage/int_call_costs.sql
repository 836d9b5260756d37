-- Call totals by day and in dollars, with the report that covers them, if one does.
{{ config(materialized='view') }}
{% set keys = listed(total_keys() + ['report_date']) %}

with spans as (
    select
        totals.*,
        {{ report_date('totals.span') }} as report_date
    from {{ ref('int_call_totals') }} as totals
    inner join {{ ref('int_contexts') }} as contexts on totals.context_id = contexts.context_id
    {{ join_report_date('totals.span') }}
),

days as (
    select
        {{ keys }},
        {{ sums(total_counts() + ['request_count', 'conversation_call_count']) }},
        {% for rate in rate_columns() %}
            max({{ rate }}) as {{ rate }},
        {% endfor %}
        sum(reported_cost_usd) as reported_cost_usd
    from spans
    group by {{ keys }}
),

totals as (
    select
        days.*,
        {{ listed(['provider', 'platform', 'model', 'hides_reads', 'hides_writes', 'has_timeline'], 'contexts') }},
        {{ listed(['bills_writes', 'can_keep_alive', 'long_ttl_ms', 'minimum_tokens', 'is_cost_billed'], 'contexts') }},
        case when days.cost_basis != 'subscription' and days.pricing != 'free' then coverage.report_account end
            as report_account,
        days.pricing = 'rates' and (contexts.hides_reads or contexts.hides_writes or contexts.hides_lifetime)
            as is_estimate
    from days
    inner join {{ ref('int_contexts') }} as contexts on days.context_id = contexts.context_id
    left join {{ ref('int_coverage') }} as coverage on days.context_id = coverage.context_id
)

select
    *,
    'calls' as origin,
    {{ select_as(cost_parts()) }}
from totals
