-- `cacheledger compare` runs this file too, on the usage that it is asked about. So it has one ref, and no other Jinja.
-- It walks from the earlier cost to the later one, changing one thing at a time.
with

usage as (
    select
        *,
        -- Dollars with no split by kind of token are taken as the price of the input.
        case
            when total_input_tokens > 0 then coalesce(input_cost_usd, 0) + coalesce(unitemised_cost_usd, 0) else 0
        end as prompt_usd,
        case when output_tokens > 0 then coalesce(output_cost_usd, 0) else 0 end as answer_usd
    from {{ ref('int_cacheledger__compared_usage') }}
    where cost_usd is not null
),

-- A product is what has one price.
products as (
    select
        comparison,
        is_after,
        concat_ws(' ', platform, model, service_tier, region) as product,
        sum(cost_usd) as cost_usd,
        cast(coalesce(sum(total_input_tokens), 0) as double) as input_tokens,
        cast(coalesce(sum(cache_read_tokens), 0) as double) as read_tokens,
        cast(coalesce(sum(output_tokens), 0) as double) as output_tokens,
        cast(sum(prompt_usd) as double) as prompt_usd,
        cast(sum(answer_usd) as double) as answer_usd,
        cast(coalesce(sum(read_savings_usd), 0) as double) as saved_usd,
        cast(coalesce(sum(write_premium_usd), 0) as double) as premium_usd,
        cast(sum(prompt_usd + coalesce(read_savings_usd, 0) - coalesce(write_premium_usd, 0)) as double) as plain_usd,
        cast(coalesce(sum(storage_cost_usd), 0) as double) as storage_usd,
        -- Searches, fees and bills without tokens are volume. A credit is left over, and so is price.
        cast(sum(greatest(cost_usd - prompt_usd - answer_usd - coalesce(storage_cost_usd, 0), 0)) as double)
            as other_usd
    from usage
    group by comparison, is_after, platform, model, service_tier, region
),

-- Each product, and under `is_total` each side as a whole.
rates as (
    select
        comparison,
        is_after,
        product,
        product is null as is_total,
        sum(cost_usd) as cost_usd,
        sum(input_tokens) as input_tokens,
        sum(output_tokens) as output_tokens,
        sum(prompt_usd) as prompt_usd,
        sum(answer_usd) as answer_usd,
        sum(storage_usd) as storage_usd,
        sum(other_usd) as other_usd,
        sum(plain_usd) / nullif(sum(input_tokens), 0) as input_rate,
        sum(answer_usd) / nullif(sum(output_tokens), 0) as output_rate,
        sum(read_tokens) / nullif(sum(input_tokens), 0) as read_share,
        sum(premium_usd) / nullif(sum(plain_usd), 0) as premium_share,
        sum(saved_usd) / nullif(sum(read_tokens) * sum(plain_usd), 0) * sum(input_tokens) as read_discount
    from products
    group by comparison, is_after, rollup(product)
),

-- The later tokens at the earlier prices. A new product has its own prices, and the earlier side's use of the cache.
repriced as (
    select
        later.comparison,
        later.input_tokens * coalesce(earlier.input_rate, later.input_rate, 0) as plain_usd,
        later.output_tokens * coalesce(earlier.output_rate, later.output_rate, 0) as answer_usd,
        coalesce(earlier.read_discount, later.read_discount, earlier_total.read_discount, 0) as read_discount,
        coalesce(earlier.read_share, earlier_total.read_share, later.read_share, 0) as earlier_read_share,
        coalesce(later.read_share, 0) as later_read_share,
        coalesce(earlier.premium_share, sign(later.premium_share) * earlier_total.premium_share, later.premium_share, 0)
            as earlier_premium_share,
        coalesce(later.premium_share, 0) as later_premium_share
    from rates as later
    left join rates as earlier
        on later.comparison = earlier.comparison and not earlier.is_after and later.product = earlier.product
    left join rates as earlier_total
        on later.comparison = earlier_total.comparison and not earlier_total.is_after and earlier_total.is_total
    where later.is_after and not later.is_total
),

repriced_totals as (
    select
        comparison,
        sum(plain_usd * (1 - earlier_read_share * read_discount + earlier_premium_share) + answer_usd) as mixed_usd,
        sum(plain_usd * (1 - later_read_share * read_discount + later_premium_share) + answer_usd) as cached_usd
    from repriced
    group by comparison
),

stages as (
    select
        comparisons.comparison,
        coalesce(later.cost_usd, 0) - coalesce(earlier.cost_usd, 0) as difference_usd,
        coalesce(earlier.prompt_usd * later.input_tokens / nullif(earlier.input_tokens, 0), later.prompt_usd)
        + coalesce(earlier.answer_usd * later.output_tokens / nullif(earlier.output_tokens, 0), later.answer_usd)
            as scaled_usd,
        repriced_totals.mixed_usd,
        repriced_totals.cached_usd,
        later.other_usd - earlier.other_usd as other_change_usd,
        later.storage_usd - earlier.storage_usd as storage_change_usd,
        earlier.prompt_usd + earlier.answer_usd as earlier_tokens_usd,
        later.cost_usd is null or earlier.cost_usd is null as has_empty_side
    from (select distinct products.comparison from products) as comparisons
    left join rates as earlier
        on comparisons.comparison = earlier.comparison and earlier.is_total and not earlier.is_after
    left join rates as later on comparisons.comparison = later.comparison and later.is_total and later.is_after
    left join repriced_totals on comparisons.comparison = repriced_totals.comparison
),

effect_names (effect_number, effect) as (
    values (1, 'volume'), (2, 'model_mix'), (3, 'caching'), (4, 'price')
),

effects as (
    select
        stages.comparison,
        effect_names.effect_number,
        effect_names.effect,
        stages.difference_usd,
        cast(
            case
                when stages.has_empty_side then 0
                when effect_names.effect = 'volume'
                    then stages.scaled_usd - stages.earlier_tokens_usd + stages.other_change_usd
                when effect_names.effect = 'model_mix' then stages.mixed_usd - stages.scaled_usd
                when effect_names.effect = 'caching'
                    then stages.cached_usd - stages.mixed_usd + stages.storage_change_usd
                else
                    cast(stages.difference_usd as double) - (stages.cached_usd - stages.earlier_tokens_usd)
                    - stages.other_change_usd - stages.storage_change_usd
            end as decimal(38, 6)
        ) as usd
    from stages
    cross join effect_names
)

select
    comparison,
    effect_number,
    effect,
    -- The largest effect takes what rounding left, so that they add up exactly. With an empty side, volume takes all.
    cast(usd as decimal(38, 14)) + case
        when row_number() over (partition by comparison order by abs(usd) desc, effect_number asc) = 1
            then difference_usd - cast(sum(usd) over (partition by comparison) as decimal(38, 14))
        else 0
    end as usd
from effects
