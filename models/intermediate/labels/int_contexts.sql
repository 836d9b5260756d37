-- What each combination of labels means: the model, its cache rules and scope, and the keys to its price.
with names as (
    {{ latest_names() }}
),

resolved as (
    select
        labels.*,
        {{ listed(['model', 'is_known_model', 'provider', 'platform', 'name_region', 'name_tier'], 'models') }},
        {{ listed(['short_ttl_seconds', 'long_ttl_seconds', 'minimum_tokens', 'granularity_tokens'], 'models') }},
        {{ listed(['bills_writes', 'needs_opt_in', 'can_keep_alive', 'reads_refresh_long_ttl'], 'models') }},
        models.cache_scope,
        key_names.name as key_name,
        workspace_names.name as workspace_name,
        plans.subscribed_from,
        plans.subscribed_to,
        lower(coalesce(labels.reported_tier, '')) as tier_word,
        lower(coalesce(labels.reported_region, '')) as region_word,
        coalesce(labels.quirk = 'cache_counts_missing', false) as hides_reads
    from {{ ref('int_labels') }} as labels
    inner join {{ ref('int_model_names') }} as models
        on coalesce(labels.reported_model, '') = models.reported_model
        and coalesce(labels.reported_platform, '') = models.reported_platform
        and coalesce(labels.reported_provider, '') = models.reported_provider
    left join names as key_names on key_names.kind = 'api_key' and labels.api_key = key_names.id
    left join names as workspace_names on workspace_names.kind = 'workspace' and labels.workspace = workspace_names.id
    left join {{ source('raw', 'sources') }} as plans on labels.plan_source = plans.source
),

described as (
    select
        context_id,
        source,
        reported_model,
        model,
        is_known_model,
        provider,
        platform,
        coalesce(account, '') as account,
        coalesce(workspace_name, workspace) as workspace,
        workspace as reported_workspace,
        workspace_name is not null as has_workspace_name,
        coalesce(key_name, api_key) as api_key,
        api_key as reported_key,
        key_name is not null as has_key_name,
        user_name,
        project,
        rule_tags,
        coalesce(record_team, source_team, 'unassigned') as default_team,
        agent,
        thread,
        coalesce(nullif(concat_ws(' ', coalesce(agent, key_name, api_key), thread), ''), source) as workload,
        -- A tier that we do not know keeps its name, and so finds no price.
        case
            when lower(speed) in ('fast', 'ultrafast') then lower(speed)
            when tier_word in ('', 'auto', 'default', 'standard', 'on_demand', 'unspecified')
                then coalesce(name_tier, 'standard')
            when tier_word in ('on_demand_flex', 'flex_discount') then 'flex'
            when tier_word in ('on_demand_priority', 'priority_on_demand') then 'priority'
            else tier_word
        end as service_tier,
        -- A cloud's region sets the price only on that cloud. Elsewhere it is where the application runs.
        case
            when region_word like '%gov%' and platform in ('bedrock', 'vertex', 'azure') then 'government'
            when name_region is not null then name_region
            when region_word in ('regional', 'apac', 'europe') or length(region_word) = 2 then 'regional'
            when region_word like '%-%' and platform in ('bedrock', 'vertex') then 'regional'
            else 'global'
        end as region,
        quirk,
        covered_by,
        plan_source,
        subscribed_from,
        subscribed_to,
        is_subscription,
        is_charged,
        is_cost_billed,
        hides_reads,
        (hides_reads or not has_write_count) and coalesce(bills_writes, true) as hides_writes,
        not has_write_split and long_ttl_seconds is not null as hides_lifetime,
        is_rollup,
        cache_scope,
        short_ttl_seconds * 1000 as short_ttl_ms,
        long_ttl_seconds * 1000 as long_ttl_ms,
        coalesce(minimum_tokens, 0) as minimum_tokens,
        greatest(coalesce(granularity_tokens, 1), 1) as granularity_tokens,
        coalesce(bills_writes, false) as bills_writes,
        coalesce(needs_opt_in, false) as needs_opt_in,
        coalesce(can_keep_alive, false) as can_keep_alive,
        coalesce(reads_refresh_long_ttl, true) as reads_refresh_long_ttl
    from resolved
)

select
    *,
    not (is_rollup or hides_reads or coalesce(quirk = 'time_is_approximate', false)) and short_ttl_ms is not null
        as has_timeline,
    {{ hash_key(['platform', 'model', 'account', "case when cache_scope = 'account' then null else workspace end"]) }}
        as scope_key,
    {{ hash_key(['account', 'workspace']) }} as home_key,
    {{ hash_key(['account', 'workspace', 'api_key', 'default_team']) }} as sender_key,
    {{ hash_key(['platform', 'model', 'service_tier', 'region']) }} as price_key
from described
