-- Each workload's day beside the two weeks before it.
{{ config(materialized='view') }}

with days as (
    select
        {{ listed(['usage_date', 'team', 'model'], 'usage') }},
        contexts.workload,
        {{ quotient(epoch_ms('cast(usage.usage_date as timestamp)'), 86400000) }} as day_number,
        {{ sums(['request_count', 'cache_read_tokens', 'total_input_tokens', 'wasted_usd', 'input_cost_usd']) }},
        -- A write that is still open may yet pay for itself.
        sum(usage.net_savings_usd + usage.open_usd) as net_savings_usd,
        {{ ratio('sum(usage.cache_read_tokens)', 'sum(usage.total_input_tokens)') }} as hit_rate
    from {{ ref('int_usage') }} as usage
    inner join {{ ref('int_contexts') }} as contexts on usage.context_id = contexts.context_id
    group by usage.usage_date, usage.team, usage.model, contexts.workload
)

select
    *,
    count(hit_rate) over history as history_days,
    {{ ratio('sum(cache_read_tokens) over history', 'sum(total_input_tokens) over history') }} as usual_hit_rate,
    round(stddev_samp(hit_rate) over history, 9) as hit_rate_spread,
    avg(cast(total_input_tokens as double)) over history as usual_tokens,
    {{ ratio('sum(wasted_usd) over history', 'sum(input_cost_usd) over history') }} * cast(input_cost_usd as double)
        as usual_waste,
    cast(max(wasted_usd) over history as double) as worst_waste
from days
window history as (partition by team, model, workload order by day_number range between 14 preceding and 1 preceding)
