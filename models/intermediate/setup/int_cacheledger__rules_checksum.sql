-- Seeds are hashed as they stand in the database, which is what the models read, and not as files.
with

bills as (
    select * from {{ ref('stg_cacheledger__billed_costs') }}
),

deployments as (
    select distinct coalesce(workspace, '') as workspace from bills
    where kind = 'capacity'
),

-- These lines decide which calls were served by committed capacity, however long ago.
capacity as (
    select
        account,
        workspace,
        model,
        kind = 'capacity' as is_capacity,
        min(period_start) as first_start,
        date_trunc('month', max(period_start)) as last_month
    from bills
    where coalesce(workspace, '') in (select deployments.workspace from deployments)
    group by account, workspace, model, kind = 'capacity'
),

row_hashes as (
    select {{ hash_key(['state.key', 'state.value']) }} as row_hash
    from {{ ref('stg_cacheledger__state') }} as state
    where state.key like 'settings.%'
    union all
    select {{ hash_key(['account', 'workspace', 'model', 'is_capacity', 'first_start', 'last_month']) }} from capacity
    union all
    select {{ hash_key(['kind', 'id', 'name']) }} from {{ ref('stg_cacheledger__names') }}
    union all
    select {{ hash_key(['threshold', 'amount']) }} from {{ ref('cacheledger__thresholds') }}
    union all
    select {{ hash_key(['format', 'pattern', 'is_made_up']) }} from {{ ref('cacheledger__id_shapes') }}
    union all
    select {{ hash_key(['alias', 'model']) }} from {{ ref('cacheledger__catalog_aliases') }}
    union all
    select {{ hash_key(['model', 'provider', 'family', 'minimum_tokens', 'price_list', 'needs_host']) }}
    from {{ ref('cacheledger__catalog_models') }}
    union all
    select {{ hash_key(['precedence', 'platform', 'biller_pattern', 'maker_pattern', 'home_of', 'is_reseller']) }}
    from {{ ref('cacheledger__platforms') }}
    union all
    select {{ hash_key(['platform', 'valid_from', 'valid_to', 'peak_hours', 'weekdays_only']) }}
    from {{ ref('cacheledger__peak_windows') }}
    union all
    select
        {{ hash_key([
            'platform', 'provider', 'family', 'follows_maker', 'regional_multiplier', 'government_multiplier',
            'sells_long_writes'
        ]) }}
    from {{ ref('cacheledger__platform_terms') }}
    union all
    select
        {{ hash_key([
            'provider', 'family', 'platform', 'short_ttl_seconds', 'long_ttl_seconds', 'granularity_tokens',
            'bills_writes', 'needs_opt_in', 'can_keep_alive', 'reads_refresh_long_ttl', 'cache_scope'
        ]) }}
    from {{ ref('cacheledger__cache_rules') }}
    union all
    select
        {{ hash_key([
            'price_list', 'model', 'service_tier', 'only_on', 'hours', 'context_band', 'min_prompt_tokens',
            'max_prompt_tokens', 'valid_from', 'valid_to', 'input_rate', 'read_rate', 'write_rate', 'long_write_rate',
            'output_rate'
        ]) }}
    from {{ ref('cacheledger__list_prices') }}
)

select cast(coalesce(sum(row_hash % 1000000000039), 1) as bigint) as checksum from row_hashes
