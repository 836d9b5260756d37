{{ config(materialized='table') }}

with

workloads as (
    select * from {{ ref('int_cacheledger__workload_labels') }}
),

calls as (
    select
        total_key,
        is_fingerprinted,
        sign,
        diagnosis,
        diagnosed_count,
        paused_count,
        resent_count,
        conversation_call_count,
        baseline_tokens,
        padding_cost_usd,
        trim_savings_usd,
        {{ break_even_pings() }} as most_pings,
        {{ cost('resent_tokens', 'input_rate - read_rate') }} as resent_usd,
        {{ cost('write_tokens', 'write_rate - read_rate') }} as rewritten_usd
    from {{ ref('int_cacheledger__call_usage') }}
),

usage as (
    select
        usage.*,
        workloads.scope_key,
        workloads.workload_key,
        calls.diagnosis,
        calls.diagnosed_count,
        calls.paused_count,
        calls.resent_count,
        calls.conversation_call_count,
        calls.baseline_tokens,
        calls.padding_cost_usd,
        calls.trim_savings_usd,
        calls.most_pings,
        calls.resent_usd,
        calls.rewritten_usd,
        coalesce(calls.is_fingerprinted, false) as is_fingerprinted,
        -- Agents have lifetime settings only for Claude.
        workloads.agent is null or usage.provider = 'anthropic' as can_choose_lifetime,
        -- Where there are fingerprints, they say what changed, and the counts need not guess.
        case when not calls.is_fingerprinted then calls.sign end as sign,
        not calls.is_fingerprinted and usage.miss_cause in ('prefix_changed', 'tools_changed') as is_changed,
        not calls.is_fingerprinted and usage.miss_cause = 'caching_off' as is_caching_off
    from {{ ref('int_cacheledger__usage') }} as usage
    inner join workloads
        on usage.label_set_id = workloads.label_set_id
        and usage.team = workloads.team
        and usage.cost_basis = workloads.cost_basis
    left join calls on usage.origin = 'calls' and usage.part_key = calls.total_key
    where usage.usage_date >= workloads.first_date
)

select
    scope_key,
    workload_key,
    usage_date,
    bool_or(origin in ('report', 'remainder', 'bill')) as has_totals,
    sum(coalesce(input_cost_usd, 0) + storage_cost_usd) as input_cost_usd,
    coalesce(sum(request_count), 0) as request_count,
    coalesce(sum(request_count) filter (where is_fingerprinted), 0) as fingerprinted_count,
    sum(total_input_tokens) as total_input_tokens,
    sum(cache_read_tokens) as cache_read_tokens,
    sum(cache_write_tokens) as cache_write_tokens,
    -- other policies
    sum(input_cost_usd - short_ttl_cost_usd) filter (where can_choose_lifetime) as short_ttl_savings_usd,
    sum(input_cost_usd - long_ttl_cost_usd) filter (where can_choose_lifetime) as long_ttl_savings_usd,
    sum(input_cost_usd - keep_alive_cost_usd) as keep_alive_savings_usd,
    sum(write_premium_usd - read_savings_usd) as loss_usd,
    sum(open_usd) as open_usd,
    min(most_pings) as most_pings,
    -- pauses
    coalesce(sum(paused_count), 0) as paused_count,
    coalesce(sum(request_count) filter (where miss_cause = 'expired'), 0) as expired_count,
    coalesce(sum(request_count) filter (where miss_cause = 'expired' and not is_fingerprinted), 0)
        as blind_expired_count,
    coalesce(sum(request_count) filter (where sign = 'grown_and_expired'), 0) as grown_expired_count,
    coalesce(sum(paused_count) filter (where is_fingerprinted and miss_cause != 'expired'), 0) as paused_break_count,
    sum(rebuild_cost_usd) filter (where miss_cause = 'expired' and can_choose_lifetime) as expired_usd,
    coalesce(sum(rebuild_cost_usd) filter (where miss_cause = 'expired' and is_miss_a_bound), 0) as guessed_expired_usd,
    coalesce(sum(request_count) filter (where sign = 'whole_hit'), 0) as whole_hit_count,
    -- changes
    coalesce(sum(request_count) filter (where is_changed), 0) as changed_count,
    coalesce(sum(request_count) filter (where is_changed and cache_read_tokens > 0), 0) as partly_changed_count,
    coalesce(sum(request_count) filter (where is_changed and is_miss_a_bound), 0) as guessed_changed_count,
    sum(rebuild_cost_usd) filter (where is_changed) as changed_usd,
    coalesce(sum(request_count) filter (where sign = 'unlike_length'), 0) as unlike_count,
    coalesce(sum(request_count) filter (where sign = 'large_step'), 0) as large_step_count,
    coalesce(sum(request_count) filter (where sign = 'small_start'), 0) as small_start_count,
    coalesce(sum(request_count) filter (where sign = 'large_start'), 0) as large_start_count,
    coalesce(sum(request_count) filter (where sign = 'large_start' and waste_reason is not null), 0)
        as unread_start_count,
    coalesce(sum(rewritten_usd) filter (where sign = 'large_start'), 0) as large_start_usd,
    sum(rebuild_cost_usd) filter (where is_changed or (miss_cause = 'expired' and not is_fingerprinted)) as unread_usd,
    coalesce(sum(resent_count) filter (where not is_fingerprinted), 0) as resent_count,
    sum(resent_usd) filter (where not is_fingerprinted) as resent_usd,
    coalesce(sum(diagnosed_count) filter (where is_changed), 0) as diagnosed_count,
    min(diagnosis) filter (where is_changed) as diagnosis,
    -- parallel calls
    coalesce(sum(request_count) filter (where miss_cause = 'concurrent'), 0) as concurrent_count,
    sum(rebuild_cost_usd) filter (where miss_cause = 'concurrent') as concurrent_usd,
    coalesce(sum(missed_tokens) filter (where miss_cause = 'concurrent' and not is_fingerprinted), 0)
        as blind_concurrent_tokens,
    coalesce(sum(read_back_tokens) filter (where miss_cause = 'concurrent'), 0) as concurrent_read_back_tokens,
    -- no caching
    coalesce(sum(request_count) filter (where is_caching_off), 0) as caching_off_count,
    sum(rebuild_cost_usd) filter (where is_caching_off) as caching_off_usd,
    sum(cacheable_savings_usd) as cacheable_savings_usd,
    coalesce(sum(request_count) filter (where miss_cause = 'below_minimum'), 0) as below_minimum_count,
    sum(rebuild_cost_usd - padding_cost_usd) filter (where miss_cause = 'below_minimum') as padded_savings_usd,
    -- the rest
    coalesce(sum(conversation_call_count), 0) as conversation_call_count,
    sum(baseline_tokens) as baseline_tokens,
    sum(trim_savings_usd) as trim_savings_usd,
    sum(idle_storage_usd) as idle_storage_usd
from usage
group by scope_key, workload_key, usage_date
