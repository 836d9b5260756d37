{%- set now = "cast(current_timestamp at time zone 'UTC' as timestamp)" -%}

with {{ cacheledger.known_models_ctes() }},

-- Today's plain rate, at the model's maker where the maker sells it.
ranked_rates as (
    select
        known_models.*,
        rates.platform,
        rates.cost_basis,
        rates.input_rate,
        rates.read_rate,
        rates.write_rate,
        rates.long_write_rate,
        rates.output_rate,
        row_number() over (
            partition by known_models.model
            order by rates.platform != {{ cacheledger.makers_platform('known_models.provider') }}, rates.platform
        ) as platform_rank
    from known_models
    left join {{ ref('int_rates') }} as rates
        on known_models.model = rates.model
        and rates.service_tier = 'standard'
        and rates.region = 'global'
        and rates.context_band = 'base'
        and not rates.is_peak
        and rates.valid_from <= {{ now }}
        and {{ now }} < rates.valid_to
),

priced as (
    select *
    from ranked_rates
    where platform_rank = 1
),

ruled as (
    {{ cacheledger.with_cache_rules('priced', ['model']) }}
)

select
    {{ listed(['model', 'provider', 'platform', 'is_user_defined', 'cost_basis']) }},
    {{ listed(['input_rate', 'read_rate', 'write_rate', 'long_write_rate', 'output_rate']) }},
    {% for lifetime, rate in [('short', 'write_rate'), ('long', 'long_write_rate')] %}
        case
            when read_rate >= input_rate or read_rate is null then null
            when {{ rate }} <= input_rate then 0
            -- Rounded first, so that floating point cannot push an exact 2 up to 3.
            else cast(ceil(round({{ ratio(rate ~ ' - input_rate', 'input_rate - read_rate') }}, 9)) as bigint)
        end as {{ lifetime }}_break_even_reads,
    {% endfor %}
    case when can_keep_alive then {{ cacheledger.break_even_pings('write_rate', 'read_rate') }} end
        as break_even_pings,
    {{ listed(['short_ttl_seconds', 'long_ttl_seconds', 'max_ttl_seconds', 'minimum_tokens', 'granularity_tokens']) }},
    {{ listed(['bills_writes', 'needs_opt_in', 'can_keep_alive', 'reads_refresh_long_ttl', 'cache_scope']) }}
from ruled
