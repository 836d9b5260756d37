with replays as (
    {% for policy, cost in {
        'observed': 'input_cost_usd', 'no_cache': 'no_cache_input_cost_usd', 'short_ttl': 'short_ttl_cost_usd',
        'long_ttl': 'long_ttl_cost_usd', 'keep_alive': 'keep_alive_cost_usd'
    }.items() %}
        {{ 'union all' if not loop.first }}
        select
            {{ daily_keys() }},
            '{{ policy }}' as policy,
            -- Usage that cannot be replayed keeps its observed cost, so that policies cover the same traffic.
            sum(coalesce({{ cost }}, input_cost_usd)) as input_cost_usd,
            sum(input_cost_usd) as observed_input_cost_usd,
            {{ 'bool_or(is_estimate)' if policy in ('observed', 'no_cache') else 'true' }} as is_estimate
        from {{ ref('int_usage') }}
        group by {{ daily_keys() }}
        {% if policy != 'observed' %} having count({{ cost }}) > 0 {% endif %}
    {% endfor %}
)

select
    {{ daily_keys() }},
    policy,
    input_cost_usd,
    observed_input_cost_usd,
    observed_input_cost_usd - input_cost_usd as savings_usd,
    is_estimate
from replays
