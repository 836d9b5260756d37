{# CTEs that spread the list prices over platforms, regions and hours: `regions`, `peak_platforms`, `list_rates`. #}
{% macro list_rates_ctes() -%}
regions as (
    select region from (values ('global'), ('regional'), ('government')) as regions (region)
),

peak_platforms as (
    select distinct platform from {{ ref('peak_windows') }}
),

terms as (
    select
        models.model,
        models.price_list,
        terms.*,
        row_number() over (partition by models.model, terms.platform order by terms.family nulls last) as preference
    from {{ ref('catalog_models') }} as models
    inner join {{ ref('platform_terms') }} as terms
        on models.provider = terms.provider and (terms.family is null or terms.family = models.family)
),

-- A platform's own list for a model outranks the maker's.
offers as (
    select platform, model, coalesce(max(own_list), max(makers_list)) as price_list
    from (
        select price_list as platform, model, price_list as own_list, null as makers_list
        from {{ ref('list_prices') }}
        union all
        select platform, model, null, price_list
        from terms
        where price_list = {{ cacheledger.makers_platform('provider') }}
    ) as lists
    group by platform, model
),

regional_offers as (
    select
        offers.*,
        regions.region,
        hours.is_peak,
        coalesce(terms.sells_long_writes, true) as sells_long_writes,
        case regions.region
            when 'global' then 1
            when 'regional' then coalesce(terms.regional_multiplier, 1)
            else terms.government_multiplier
        end as multiplier
    from offers
    cross join regions
    cross join (values (false), (true)) as hours (is_peak)
    left join terms on offers.model = terms.model and offers.platform = terms.platform and terms.preference = 1
    where not hours.is_peak or offers.platform in (select platform from peak_platforms)
),

list_rates as (
    select
        offers.platform,
        offers.model,
        prices.service_tier,
        offers.region,
        offers.is_peak,
        prices.context_band,
        prices.long_above_tokens,
        coalesce(prices.valid_from, {{ cacheledger.first_instant() }}) as valid_from,
        coalesce(prices.valid_to, {{ cacheledger.last_instant() }}) as valid_to,
        {%- set special = {
            'write_rate': 'coalesce(prices.write_rate, prices.input_rate)',
            'long_write_rate': 'case when offers.sells_long_writes then prices.long_write_rate end',
        } %}
        {%- for rate in cacheledger.token_rates() %}
        cast({{ special.get(rate, 'prices.' ~ rate) }} * offers.multiplier as decimal(18, 8)) as {{ rate }},
        {%- endfor %}
        prices.storage_rate,
        prices.search_rate,
        prices.source
    from regional_offers as offers
    inner join {{ ref('list_prices') }} as prices
        on offers.price_list = prices.price_list and offers.model = prices.model
    where prices.hours in ('all', case when offers.is_peak then 'peak' else 'off_peak' end)
)
{%- endmacro %}
