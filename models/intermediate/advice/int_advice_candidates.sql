-- What each action would have saved each workload. fct_recommendations keeps those worth taking.
{{ config(materialized='view') }}
{% set workload = 'team, platform, model, cost_basis, workload' %}
{% set changed = "miss_cause in ('prefix_changed', 'tools_changed')" %}
{% set misses = {
    'expired': "miss_cause = 'expired'", 'changed': changed, 'concurrent': "miss_cause = 'concurrent'",
    'off': "miss_cause = 'caching_off'", 'small': "miss_cause = 'below_minimum'"
} %}

with usage as (
    select
        usage.*,
        contexts.workload,
        contexts.agent,
        max(usage.usage_date) over (partition by usage.team, usage.platform, usage.model, contexts.workload)
            as last_date
    from {{ ref('int_usage') }} as usage
    inner join {{ ref('int_contexts') }} as contexts on usage.context_id = contexts.context_id
),

workloads as (
    select
        {{ workload }},
        min(provider) as provider,
        min(agent) as agent,
        min(usage_date) as period_start,
        sum(coalesce(input_cost_usd, 0) + storage_cost_usd) as input_cost_usd,
        {{ sums(['request_count', 'cache_read_tokens', 'cache_write_tokens', 'wasted_tokens', 'open_usd']) }},
        {{ sums(['conversation_call_count', 'baseline_tokens', 'trim_savings_usd', 'idle_storage_usd']) }},
        {% for policy in ['short_ttl', 'long_ttl', 'keep_alive'] %}
            sum(input_cost_usd - {{ policy }}_cost_usd) as {{ policy }}_usd,
        {% endfor %}
        sum(write_premium_usd - read_savings_usd) as loss_usd,
        sum(cacheable_savings_usd) as cacheable_usd,
        bool_or(origin in ('report', 'remainder', 'bill')) as has_totals,
        sum(padding_cost_usd) filter (where miss_cause = 'below_minimum') as padding_usd,
        -- A partial read may be an edit that someone meant. Only a prefix that is lost every time is sure.
        coalesce(sum(rebuild_cost_usd) filter (where {{ changed }} and (is_miss_a_bound or cache_read_tokens > 0)), 0)
            as doubtful_usd,
        coalesce(sum(rebuild_cost_usd) filter (where miss_cause = 'expired' and is_miss_a_bound), 0) as guessed_usd,
        {% for name, condition in misses.items() %}
            coalesce(sum(request_count) filter (where {{ condition }}), 0) as {{ name }}_count,
            sum(rebuild_cost_usd) filter (where {{ condition }}) as {{ name }}_usd,
        {% endfor %}
        max(usage_date) as period_end
    from usage
    where {{ add_days('usage_date', threshold('advice_days')) }} > last_date
    group by {{ workload }}
)

{% set of_calls = " || ' of ' || " ~ with_commas('request_count') ~ " || ' calls " %}
{% set is_guessed = 'guessed_usd * 20 > coalesce(expired_usd, 0)' %}
{% set expiries = with_commas('expired_count') ~ of_calls ~ "came after their cache had expired'" %}
{% for action, savings, is_upper_bound, condition, evidence in [
    ('use_long_ttl', 'long_ttl_usd', 'false', 'expired_count > 0 and not ' ~ is_guessed, expiries),
    ('use_long_ttl', 'expired_usd', 'true', is_guessed ~ ' and long_ttl_usd * 10 > input_cost_usd',
        "'Judged by prompt lengths alone, ' || " ~ expiries),
    ('keep_alive', 'keep_alive_usd', 'false', 'agent is null and request_count > 1 and not ' ~ is_guessed,
        "'Pings would cost less than the writes that they replace; ' || " ~ expiries),
    ('use_short_ttl', 'short_ttl_usd', 'false', 'request_count > 1',
        "'The long lifetime costs more in writes than it saves in reads'"),
    ('disable_caching', 'loss_usd', 'false', 'loss_usd > open_usd',
        with_commas('cache_write_tokens') ~ " || ' tokens were written, and ' || "
        ~ with_commas('cache_read_tokens') ~ " || ' read'"),
    ('stabilize_prefix', 'changed_usd', 'doubtful_usd * 20 > changed_usd', 'changed_count >= 2',
        with_commas('changed_count') ~ of_calls ~ "missed a cache that was still alive'"),
    ('warm_before_fan_out', 'concurrent_usd', 'false', 'true',
        with_commas('concurrent_count') ~ of_calls ~ "began before a parallel call had written their prefix'"),
    ('enable_caching', 'off_usd', 'true', 'not has_totals',
        with_commas('off_count') ~ of_calls ~ "closely followed another and cached nothing'"),
    ('enable_caching', 'cacheable_usd + coalesce(off_usd, 0)', 'true',
        'has_totals and cache_read_tokens + cache_write_tokens = 0',
        "'The provider''s report shows no cached tokens. Totals cannot show how much of each prompt repeats'"),
    ('reach_minimum', 'small_usd - padding_usd', 'true', 'true',
        with_commas('small_count') ~ of_calls ~ "were shorter than the model can cache'"),
    ('trim_baseline', 'trim_savings_usd', 'true',
        'conversation_call_count > 1 and baseline_tokens >= conversation_call_count * '
        ~ threshold('heavy_baseline_tokens'),
        "'The average call carries ' || " ~ with_commas(quotient('baseline_tokens', 'conversation_call_count'))
        ~ " || ' tokens of baseline; this prices ' || " ~ with_commas(threshold('trim_tokens')) ~ " || ' fewer'"),
    ('delete_idle_cache', 'idle_storage_usd', 'false', 'true',
        "'Storing explicit caches cost more than their reads saved'")
] %}
    {{ 'union all' if not loop.first }}
    select
        {{ workload }},
        {{ listed(['provider', 'agent', 'period_start', 'period_end', 'input_cost_usd']) }},
        '{{ action }}' as action,
        {{ money(savings) }} as savings_usd,
        {{ is_upper_bound }} as is_upper_bound,
        {{ evidence }} || '.' as evidence
    from workloads
    where {{ condition }}
{% endfor %}
