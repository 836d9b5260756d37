with {{ cacheledger.known_models_ctes() }},

names as (
    select
        name_key,
        model
    from catalog_names
    union all
    select
        {{ cacheledger.spelling_key('model') }},
        model
    from known_models
    where is_user_defined
),

user_aliases as (
    select
        line,
        {{ cacheledger.spelling_key('alias') }} as name_key,
        lower(trim(model)) as model,
        {{ cacheledger.platform_name('platform') }} as platform
    from {{ source('raw', 'user_aliases') }}
),

reported as (
    select
        reported_model,
        reported_platform,
        reported_provider,
        lower(trim(reported_model)) as own_spelling,
        {{ cacheledger.platform_name('reported_platform') }} as given_platform,
        {{ cacheledger.platform_name('reported_provider') }} as provider_hint
    from {{ ref('int_reported_models') }}
),

aliased as (
    select
        reported.*,
        user_aliases.model as alias_target,
        user_aliases.platform as alias_platform,
        coalesce(user_aliases.model, reported.own_spelling) as spelling,
        row_number() over (
            partition by reported.reported_model, reported.reported_platform, reported.reported_provider
            order by length(user_aliases.name_key) desc, user_aliases.line
        ) as preference
    from reported
    left join user_aliases
        on coalesce(reported.given_platform = user_aliases.platform, true)
        and user_aliases.name_key in (
            {{ cacheledger.spelling_key('reported.own_spelling') }},
            {{ cacheledger.spelling_key(cacheledger.unwrapped_spelling('reported.own_spelling')) }}
        )
),

placed as (
    select
        *,
        coalesce(
            given_platform,
            alias_platform,
            -- People often give the cloud as the provider.
            case when provider_hint in {{ cacheledger.resellers() }} then provider_hint end,
            {{ cacheledger.spelled_platform('own_spelling') }},
            {{ cacheledger.spelled_platform('alias_target') }}
        ) as named_platform,
        {{ cacheledger.unwrapped_spelling('spelling') }} as bare_spelling
    from aliased
    where preference = 1
),

matches as (
    {{ cacheledger.match_spellings('placed', 'names') }}
),

matched as (
    select
        placed.*,
        known_models.model,
        known_models.family,
        known_models.minimum_tokens,
        known_models.has_write_rate,
        matches.name_key,
        matches.is_effort_dropped,
        coalesce(
            nullif(known_models.provider, 'unknown'),
            {{ cacheledger.spelled_maker('placed.bare_spelling') }},
            {{ cacheledger.platforms_maker('placed.provider_hint') }},
            'unknown'
        ) as provider
    from placed
    -- Cursor and OpenRouter add the effort to a name. At a provider, such a name would be another model.
    left join matches
        on placed.spelling = matches.spelling
        and (not matches.is_effort_dropped or coalesce(placed.named_platform, 'cursor') in ('cursor', 'openrouter'))
    left join known_models on matches.model = known_models.model
),

resolved as (
    select
        reported_model,
        reported_platform,
        reported_provider,
        coalesce(model, alias_target, nullif(trim(reported_model), ''), 'unknown') as model,
        model is not null as is_known_model,
        provider,
        coalesce(named_platform, {{ cacheledger.makers_platform('provider') }}) as platform,
        coalesce(
            {{ cacheledger.spelled_region('own_spelling') }}, {{ cacheledger.spelled_region('alias_target') }}
        ) as name_region,
        case
            when is_effort_dropped and bare_spelling like '%-fast%' and name_key not like '%-fast%' then 'fast'
            else {{ cacheledger.spelled_tier('spelling') }}
        end as name_tier,
        family,
        minimum_tokens,
        has_write_rate
    from matched
),

ruled as (
    {{ cacheledger.with_cache_rules('resolved', ['reported_model', 'reported_platform', 'reported_provider']) }}
)

select
    reported_model,
    reported_platform,
    reported_provider,
    model,
    is_known_model,
    provider,
    platform,
    name_region,
    name_tier,
    short_ttl_seconds,
    long_ttl_seconds,
    max_ttl_seconds,
    minimum_tokens,
    granularity_tokens,
    bills_writes,
    needs_opt_in,
    can_keep_alive,
    reads_refresh_long_ttl,
    cache_scope
from ruled
