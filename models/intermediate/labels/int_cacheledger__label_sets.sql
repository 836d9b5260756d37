{{ config(materialized='table') }}

with

offers as (
    select * from {{ ref('int_cacheledger__offers') }}
),

labels as (
    select * from {{ ref('int_cacheledger__reported_labels') }}
),

models as (
    select * from {{ ref('int_cacheledger__model_names') }}
),

names as (
    select * from {{ ref('stg_cacheledger__names') }}
),

sources as (
    select * from {{ ref('stg_cacheledger__sources') }}
),

extents as (
    select * from {{ ref('int_cacheledger__source_extents') }}
),

capacity as (
    select
        label_set_id,
        min(first_date) as first_date,
        max(last_date) as last_date
    from {{ ref('int_cacheledger__capacity_users') }}
    group by label_set_id
),

joined as (
    select
        labels.*,
        models.model,
        models.is_known_model,
        models.provider,
        models.platform,
        models.name_region,
        models.name_tier,
        models.short_ttl_seconds,
        models.long_ttl_seconds,
        models.minimum_tokens,
        models.granularity_tokens,
        models.bills_writes,
        models.needs_opt_in,
        models.can_keep_alive,
        models.reads_refresh_long_ttl,
        models.cache_scope,
        key_names.name as key_name,
        workspace_names.name as workspace_name,
        plans.subscribed_from,
        plans.subscribed_to,
        capacity.first_date as capacity_from,
        capacity.last_date as capacity_to,
        extents.last_call_at,
        offers.regional_multiplier != 1 as is_dearer_in_a_region,
        regexp_replace(lower(coalesce(labels.reported_tier, '')), '-tier$', '') as tier_word,
        lower(coalesce(labels.reported_region, '')) as region_word,
        coalesce(labels.quirk = 'cache_counts_missing', false) as hides_reads
    from labels
    inner join models
        on coalesce(labels.reported_model, '') = models.reported_model
        and coalesce(labels.reported_platform, '') = models.reported_platform
        and coalesce(labels.reported_provider, '') = models.reported_provider
    left join names as key_names on key_names.kind = 'api_key' and labels.api_key = key_names.id
    left join names as workspace_names on workspace_names.kind = 'workspace' and labels.workspace = workspace_names.id
    left join sources as plans on labels.plan_source = plans.source
    left join offers on models.platform = offers.platform and models.model = offers.model
    left join capacity on labels.label_set_id = capacity.label_set_id
    left join extents on labels.source = extents.source
),

described as (
    select
        label_set_id,
        -- owner
        source,
        coalesce(account, '') as account,
        coalesce(workspace_name, workspace) as workspace,
        workspace as reported_workspace,
        workspace_name is not null as has_workspace_name,
        coalesce(key_name, api_key) as api_key,
        api_key as reported_key,
        key_name is not null as has_key_name,
        coalesce(regexp_extract(api_key, '^(api)?key_[A-Za-z0-9]{12,}$') != '', false) as has_key_id,
        user_name,
        project,
        rule_tags,
        coalesce(record_team, source_team, 'unassigned') as default_team,
        agent,
        thread,
        coalesce(nullif(concat_ws(' ', coalesce(agent, key_name, api_key), thread), ''), source) as workload,
        -- what sets the price
        reported_model,
        model,
        is_known_model,
        provider,
        platform,
        -- A tier that we do not know keeps its name, and so finds no price.
        case
            when lower(speed) in ('fast', 'ultrafast') then lower(speed)
            when tier_word in ('', 'auto', 'default', 'standard', 'on_demand', 'unspecified', 'incentivized')
                then coalesce(name_tier, 'standard')
            -- Capacity has no rate by the token, so its calls are valued at the standard one.
            when capacity_from is not null and {{ matches('tier_word', "'^(provisioned|reserved)'") }} then 'standard'
            when tier_word in ('on_demand_flex', 'flex_discount') then 'flex'
            when tier_word in ('on_demand_priority', 'priority_on_demand') then 'priority'
            when tier_word = 'on_demand_offpeak' then 'off_peak'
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
        -- who pays
        coverage_source,
        plan_source,
        subscribed_from,
        subscribed_to,
        capacity_from,
        capacity_to,
        is_subscription,
        -- OpenAI gives some tokens free to those who share their data.
        is_charged and tier_word != 'incentivized' as is_charged,
        is_cost_billed,
        -- what the source can show
        quirk,
        is_rollup,
        hides_reads,
        (hides_reads or not has_write_count) and coalesce(bills_writes, true) as hides_writes,
        not has_write_split and long_ttl_seconds is not null as hides_lifetime,
        platform in ('bedrock', 'vertex', 'azure') and name_region is null and region_word = ''
        and coalesce(is_dearer_in_a_region, false) as hides_region,
        -- Alibaba's two kinds of cache have different read rates, and a call does not say which it read.
        platform = 'alibaba' as hides_read_rate,
        not (is_rollup or hides_reads or coalesce(quirk = 'time_is_approximate', false))
        and short_ttl_seconds is not null as has_timeline,
        {{ epoch_ms('last_call_at') }} as watched_until_ms,
        -- cache rules
        case when coalesce(cache_scope, '') != 'account' then coalesce(workspace_name, workspace) end
            as cache_workspace,
        short_ttl_seconds * 1000 as short_ttl_ms,
        long_ttl_seconds * 1000 as long_ttl_ms,
        coalesce(minimum_tokens, 0) as minimum_tokens,
        greatest(coalesce(granularity_tokens, 1), 1) as granularity_tokens,
        coalesce(bills_writes, false) as bills_writes,
        coalesce(needs_opt_in, false) as needs_opt_in,
        coalesce(can_keep_alive, false) as can_keep_alive,
        coalesce(reads_refresh_long_ttl, true) as reads_refresh_long_ttl
    from joined
)

select
    *,
    hides_region or hides_read_rate as is_rate_assumed,
    -- Keys of two forms cannot be compared: one may be the other's name.
    case when api_key is null then 'none' when has_key_id and not has_key_name then 'id' else 'name' end as key_form,
    {{ hash_key(['platform', 'model', 'account', 'cache_workspace']) }} as cache_key,
    {{ hash_key(['account', 'workspace']) }} as workspace_key,
    {{ hash_key(['account', 'workspace', 'api_key', 'default_team']) }} as sender_key,
    {{ hash_key(['platform', 'model', 'service_tier', 'region']) }} as price_key,
    (select max(labels.change_id) from labels) as change_id
from described
