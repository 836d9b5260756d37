{{ config(materialized='table') }}

with

signs as (
    select * from {{ ref('int_cacheledger__workload_signs') }}
),

labels as (
    select
        scope_key,
        min(team) as team,
        min(cost_basis) as cost_basis,
        min(agent) as agent,
        min(dialect) as dialect,
        case when min(provider) = max(provider) then min(provider) else 'all' end as provider,
        case when min(platform) = max(platform) then min(platform) else 'all' end as platform,
        case when min(model) = max(model) then min(model) else 'all' end as model,
        case when min(workload) = max(workload) then min(workload) else min(agent) end as workload,
        max(minimum_tokens) as minimum_tokens,
        min(short_ttl_ms) as short_ttl_ms
    from {{ ref('int_cacheledger__workload_labels') }}
    where last_date >= first_date
    group by scope_key
),

sums as (
    select
        scope_key,
        min(usage_date) as period_start,
        max(usage_date) as period_end,
        bool_or(has_totals) as has_totals,
        sum(input_cost_usd) as input_cost_usd,
        sum(request_count) as request_count,
        sum(fingerprinted_count) as fingerprinted_count,
        sum(cache_read_tokens) as cache_read_tokens,
        sum(cache_write_tokens) as cache_write_tokens,
        sum(long_ttl_savings_usd) as long_ttl_savings_usd,
        sum(loss_usd) as loss_usd,
        sum(open_usd) as open_usd,
        min(most_pings) as most_pings,
        sum(paused_count) as paused_count,
        sum(expired_count) as expired_count,
        sum(blind_expired_count) as blind_expired_count,
        sum(grown_expired_count) as grown_expired_count,
        sum(paused_break_count) as paused_break_count,
        sum(expired_usd) as expired_usd,
        sum(guessed_expired_usd) as guessed_expired_usd,
        sum(whole_hit_count) as whole_hit_count,
        sum(changed_count) as changed_count,
        sum(partly_changed_count) as partly_changed_count,
        sum(guessed_changed_count) as guessed_changed_count,
        sum(unlike_count) as unlike_count,
        sum(large_step_count) as large_step_count,
        sum(small_start_count) as small_start_count,
        sum(large_start_count) as large_start_count,
        sum(unread_start_count) as unread_start_count,
        sum(resent_count) as resent_count,
        sum(diagnosed_count) as diagnosed_count,
        min(diagnosis) as diagnosis,
        sum(concurrent_count) as concurrent_count,
        sum(blind_concurrent_tokens) as blind_concurrent_tokens,
        sum(concurrent_read_back_tokens) as concurrent_read_back_tokens,
        sum(caching_off_count) as caching_off_count,
        sum(below_minimum_count) as below_minimum_count,
        sum(conversation_call_count) as conversation_call_count,
        sum(baseline_tokens) as baseline_tokens
    from signs
    group by scope_key
)

select
    sums.*,
    labels.team,
    labels.cost_basis,
    labels.agent,
    labels.dialect,
    labels.provider,
    labels.platform,
    labels.model,
    labels.workload,
    labels.minimum_tokens,
    labels.short_ttl_ms
from sums
inner join labels on sums.scope_key = labels.scope_key
