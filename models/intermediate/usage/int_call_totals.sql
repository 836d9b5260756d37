-- Calls summed by eight-hour span and context. Pricing is linear, so sums of tokens price exactly, and far faster.
{% set tail = incremental_tail(is_priced=true) %}
{% set keys = total_keys() + ['span'] %}

with sizes as (
    select
        min_prompt_tokens as least_prompt_tokens,
        lead(min_prompt_tokens, 1, 9000000000000000000) over (order by min_prompt_tokens) as end_prompt_tokens
    from (select distinct min_prompt_tokens from {{ ref('int_rates') }}) as bands
)

select
    {{ listed(keys) }},
    sizes.least_prompt_tokens,
    min(calls.started_at) as started_at,
    count(*) as request_count,
    count(calls.baseline_tokens) as conversation_call_count,
    {{ sums(total_counts()) }},
    {% for rate in rate_columns() %}
        max(calls.{{ rate }}) as {{ rate }},
    {% endfor %}
    sum(calls.reported_cost_usd) as reported_cost_usd
from {{ ref('int_priced_calls') }} as calls
left join sizes on calls.prompt_tokens >= sizes.least_prompt_tokens and calls.prompt_tokens < sizes.end_prompt_tokens
{% if not tail.is_whole %} where calls.started_at >= {{ tail.start }} {% endif %}
-- Prompt sizes stay apart wherever any model's price changes with size, for fct_model_comparison.
group by {{ listed(keys) }}, sizes.least_prompt_tokens
