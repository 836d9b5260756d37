{#
    CTEs for the catalog's models and those that prices.csv adds:
    `catalog_names`, `price_lines` (prices.csv with our names) and `known_models`.
#}
{% macro known_models_ctes() -%}
catalog_names as (
    select {{ cacheledger.spelling_key('model') }} as name_key, model from {{ ref('catalog_models') }}
    union
    select {{ cacheledger.spelling_key('alias') }} as name_key, model from {{ ref('catalog_aliases') }}
),

written_lines as (
    select *, model as spelling from {{ source('raw', 'user_prices') }}
),

line_matches as (
    {{ cacheledger.match_spellings('written_lines', 'catalog_names') }}
),

-- A catalog model's spelling narrows a line as it would a call: us.anthropic.* is regional Bedrock.
price_lines as (
    select
        written.line,
        coalesce(
            {{ cacheledger.platform_name('written.platform') }},
            {{ cacheledger.spelled_platform('line_matches.spelling') }}
        ) as platform,
        written.provider,
        coalesce(
            line_matches.model,
            min(written.model) over (partition by {{ cacheledger.spelling_key('written.model') }})
        ) as model,
        coalesce(written.service_tier, {{ cacheledger.spelled_tier('line_matches.spelling') }}) as service_tier,
        coalesce(written.region, {{ cacheledger.spelled_region('line_matches.spelling') }}) as region,
        written.is_peak,
        written.context_band,
        coalesce(written.valid_from, {{ cacheledger.first_instant() }}) as valid_from,
        coalesce(written.valid_to, {{ cacheledger.last_instant() }}) as valid_to,
        cast(written.discount_percent as decimal(9, 6)) as discount_percent,
        {%- for rate in cacheledger.token_rates() + cacheledger.fee_rates() %}
        cast(written.{{ rate }} as decimal(18, 8)) as {{ rate }}{{ ',' if not loop.last }}
        {%- endfor %}
    from written_lines as written
    -- Someone who prices gpt-5-max means a model of that name, not gpt-5.
    left join line_matches on written.spelling = line_matches.spelling and not line_matches.is_effort_dropped
),

known_models as (
    select model, provider, family, minimum_tokens, false as is_user_defined, cast(null as boolean) as has_write_rate
    from {{ ref('catalog_models') }}
    union all
    select
        model,
        coalesce(min(provider), {{ cacheledger.spelled_maker(cacheledger.unwrapped_spelling('model')) }}, 'unknown'),
        null,
        null,
        true,
        count(write_rate) > 0
    from price_lines
    where input_rate is not null and model not in (select model from {{ ref('catalog_models') }})
    group by model
)
{%- endmacro %}
