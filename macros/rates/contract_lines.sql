{#
    CTEs that say where each line of prices.csv applies. A cell is one platform, model, tier, region, peak
    flag and band. They follow `known_models_ctes` and `list_rates_ctes`, and end in `cells` and `cell_lines`.
#}
{% macro contract_lines_ctes(cell) -%}
-- OpenAI renamed its priority tier to fast, and reports both.
tier_lines as (
    select
        lines.*,
        case
            when lines.discount_percent is not null then 'discount'
            when lines.input_rate is not null then 'card'
            else 'patch'
        end as kind,
        coalesce(twins.twin, lines.service_tier) as tier
    from price_lines as lines
    left join known_models on lines.model = known_models.model
    left join (
        values ('fast', 'fast'), ('fast', 'priority'), ('priority', 'fast'), ('priority', 'priority')
    ) as twins (service_tier, twin)
        on lines.service_tier = twins.service_tier
        and 'openai' in (lines.platform, lines.provider, known_models.provider)
),

sellers as (
    select platform, model from offers
    union
    select platform, model from {{ ref('int_model_names') }}
    union
    select {{ cacheledger.makers_platform('provider') }}, model from known_models where is_user_defined
    union
    select platform, model from price_lines where platform is not null
),

cells as (
    select {{ cell }} from list_rates
    union
    select sellers.platform, lines.model, coalesce(lines.tier, 'standard'), regions.region, hours.is_peak, 'base'
    from tier_lines as lines
    inner join sellers on lines.model = sellers.model
    cross join regions
    cross join (values (false), (true)) as hours (is_peak)
    where lines.kind = 'card' and (not hours.is_peak or sellers.platform in (select platform from peak_platforms))
),

-- A blank covers everything, except that token rates are for the standard tier and the base band.
cell_lines as (
    select
        cells.*,
        lines.line,
        lines.kind,
        lines.valid_from,
        lines.valid_to,
        {%- for column in ['model', 'platform', 'provider', 'tier', 'region', 'context_band', 'is_peak'] %}
        {{ '+ ' if not loop.first }}case when lines.{{ column }} is null then 0 else {{ 2 ** loop.revindex0 }} end
        {%- endfor %} as specificity
    from cells
    inner join known_models on cells.model = known_models.model
    inner join (
        select
            *,
            coalesce({{ cacheledger.token_rates() | join(', ') }}) is not null as has_token_rates
        from tier_lines
    ) as lines
        on cells.model = coalesce(lines.model, cells.model)
        and cells.platform = coalesce(lines.platform, cells.platform)
        and known_models.provider = coalesce(lines.provider, known_models.provider)
        and cells.region = coalesce(lines.region, cells.region)
        and cells.is_peak = coalesce(lines.is_peak, cells.is_peak)
        and cells.service_tier
        = coalesce(lines.tier, case when lines.has_token_rates then 'standard' else cells.service_tier end)
        and cells.context_band
        = coalesce(lines.context_band, case when lines.has_token_rates then 'base' else cells.context_band end)
)
{%- endmacro %}
