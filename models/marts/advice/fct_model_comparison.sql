with

calls as (
    select * from {{ ref('int_cacheledger__call_costs') }}
),

rates as (
    select * from {{ ref('int_cacheledger__rates') }}
),

models as (
    select * from {{ ref('cacheledger', 'dim_models') }}
),

traffic as (
    select
        cast(date_trunc('month', usage_date) as date) as usage_month,
        team,
        platform,
        model,
        least_prompt_tokens,
        least_cacheable_tokens,
        has_timeline,
        min(short_ttl_ms) as short_ttl_ms,
        min(long_ttl_ms) as long_ttl_ms,
        bool_or(bills_writes) as bills_writes,
        cast(sum(uncached_tokens + read_tokens + write_tokens) as bigint) as prompt_tokens,
        cast(sum(cacheable_tokens) as bigint) as cacheable_tokens,
        cast(sum(read_tokens) as bigint) as read_tokens,
        cast(sum(write_tokens) as bigint) as write_tokens,
        cast(sum(long_write_tokens) as bigint) as long_write_tokens,
        cast(sum(reads_in_5_minutes) as bigint) as reads_in_5_minutes,
        cast(sum(reads_in_30_minutes) as bigint) as reads_in_30_minutes,
        cast(sum(reads_in_an_hour) as bigint) as reads_in_an_hour,
        cast(sum(output_tokens) as bigint) as output_tokens,
        sum(uncached_cost_usd + read_cost_usd + short_write_cost_usd + long_write_cost_usd + output_cost_usd)
            as cost_usd
    from calls
    where priced_by = 'rates' and not (hides_reads or hides_writes)
    group by
        cast(date_trunc('month', usage_date) as date), team, platform, model, least_prompt_tokens,
        least_cacheable_tokens, has_timeline
),

latest as (
    select cast(max(usage_date) as timestamp) as priced_at from {{ ref('int_cacheledger__call_totals') }}
),

other_models as (
    select
        rates.*,
        models.short_ttl_seconds * 1000 as short_ttl_ms,
        models.long_ttl_seconds * 1000 as long_ttl_ms,
        models.bills_writes,
        coalesce(models.minimum_tokens, 0) as minimum_tokens
    from rates
    left join models on rates.model = models.model
    cross join latest
    where rates.service_tier = 'standard'
        and rates.region = 'global'
        and not rates.is_peak
        and rates.valid_from <= latest.priced_at
        and latest.priced_at < rates.valid_to
        and rates.read_rate is not null
        and rates.output_rate is not null
        and rates.platform in (select traffic.platform from traffic)
),

paired as (
    select
        traffic.*,
        others.platform as other_platform,
        others.model as other_model,
        others.input_rate,
        others.read_rate,
        others.write_rate,
        others.long_write_rate,
        others.output_rate,
        'rates' as priced_by,
        traffic.model != others.model and traffic.least_cacheable_tokens < others.minimum_tokens as is_too_short,
        traffic.model = others.model or not traffic.has_timeline or others.short_ttl_ms is null
        or (
            traffic.short_ttl_ms = others.short_ttl_ms
            and traffic.long_ttl_ms is not distinct from others.long_ttl_ms
            and traffic.bills_writes = others.bills_writes
        ) as has_same_cache,
        -- Under other rules, the other model's default lifetime serves.
        case
            when others.short_ttl_ms >= 3600000 then traffic.reads_in_an_hour
            when others.short_ttl_ms >= 1800000 then traffic.reads_in_30_minutes
            else traffic.reads_in_5_minutes
        end as default_reads
    from traffic
    inner join other_models as others
        on traffic.least_prompt_tokens between others.min_prompt_tokens and others.max_prompt_tokens
    -- Every model on the same platform, and the models in use on other platforms.
    where traffic.platform = others.platform or others.model in (select used.model from traffic as used)
),

recached as (
    select
        *,
        case when is_too_short then 0 when has_same_cache then read_tokens else default_reads end as other_reads,
        case
            when is_too_short then 0
            when has_same_cache then write_tokens - long_write_tokens
            else cacheable_tokens - default_reads
        end as other_writes,
        case when has_same_cache and not is_too_short then long_write_tokens else 0 end as other_long_writes
    from paired
),

repriced as (
    select
        *,
        {{ cost('prompt_tokens - other_reads - other_writes - other_long_writes', 'input_rate') }}
        + {{ cost('other_reads', 'read_rate') }}
        + {{ cost('other_writes', 'coalesce(write_rate, input_rate)') }}
        + {{ cost('other_long_writes', 'coalesce(long_write_rate, write_rate)') }}
        + {{ cost('output_tokens', 'output_rate') }} as other_cost_usd
    from recached
)

select
    usage_month,
    team,
    platform,
    model,
    other_platform,
    other_model,
    sum(cost_usd) as token_cost_usd,
    case when count(other_cost_usd) = count(*) then sum(other_cost_usd) end as other_token_cost_usd
from repriced
group by usage_month, team, platform, model, other_platform, other_model
