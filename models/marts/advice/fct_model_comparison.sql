-- Each month's calls at other models' latest standard prices.
{% set keys = 'usage_month, team, platform, model, other_platform, other_model' %}

with totals as (
    select
        totals.*,
        contexts.platform,
        contexts.model,
        {{ select_as(cost_parts()) }}
    from {{ ref('int_call_totals') }} as totals
    inner join {{ ref('int_contexts') }} as contexts on totals.context_id = contexts.context_id
    where totals.pricing = 'rates' and not (contexts.hides_reads or contexts.hides_writes)
),

traffic as (
    select
        {{ month_of('usage_date') }} as usage_month,
        team,
        platform,
        model,
        least_prompt_tokens,
        {{ sums(['uncached_tokens', 'read_tokens', 'write_tokens', 'long_write_tokens', 'output_tokens']) }},
        sum(uncached_cost_usd + read_cost_usd + short_write_cost_usd + long_write_cost_usd + output_cost_usd)
            as cost_usd
    from totals
    group by 1, 2, 3, 4, 5
),

latest as (
    select cast(max(usage_date) as timestamp) as priced_at from {{ ref('int_call_totals') }}
),

-- Every model on the same platform, and the models in use on other platforms.
others as (
    select
        rates.*,
        'rates' as pricing
    from {{ ref('int_rates') }} as rates
    cross join latest
    where rates.service_tier = 'standard' and rates.region = 'global' and not rates.is_peak
        and rates.valid_from <= latest.priced_at and latest.priced_at < rates.valid_to
        and rates.read_rate is not null and rates.output_rate is not null
        and rates.platform in (select traffic.platform from traffic)
),

repriced as (
    select
        traffic.*,
        others.platform as other_platform,
        others.model as other_model,
        {{ cost([
            ('uncached_tokens', 'input_rate'), ('read_tokens', 'read_rate'), ('output_tokens', 'output_rate'),
            ('write_tokens - long_write_tokens', 'write_rate'),
            ('long_write_tokens', 'coalesce(long_write_rate, write_rate)')
        ]) }} as other_cost_usd
    from traffic
    inner join others on traffic.least_prompt_tokens between others.min_prompt_tokens and others.max_prompt_tokens
    where traffic.platform = others.platform or others.model in (select used.model from traffic as used)
)

select
    {{ keys }},
    sum(cost_usd) as token_cost_usd,
    case when count(other_cost_usd) = count(*) then sum(other_cost_usd) end as other_token_cost_usd
from repriced
group by {{ keys }}
