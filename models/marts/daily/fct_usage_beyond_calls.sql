with

usage as (
    select * from {{ ref('int_cacheledger__usage') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
)

select
    usage.usage_date,
    usage.team,
    usage.provider,
    usage.platform,
    usage.model,
    usage.cost_basis,
    labels.source,
    labels.account,
    labels.workspace,
    labels.api_key,
    labels.user_name,
    labels.project,
    labels.agent,
    labels.workload,
    usage.client_version,
    labels.service_tier,
    labels.region,
    cast(sum(usage.request_count) as bigint) as request_count,
    cast(sum(usage.uncached_input_tokens) as bigint) as uncached_input_tokens,
    cast(sum(usage.cache_read_tokens) as bigint) as cache_read_tokens,
    cast(sum(usage.cache_write_tokens) as bigint) as cache_write_tokens,
    cast(sum(usage.total_input_tokens) as bigint) as total_input_tokens,
    cast(sum(usage.output_tokens) as bigint) as output_tokens,
    cast(sum(usage.unpriced_tokens) as bigint) as unpriced_tokens,
    sum(usage.input_cost_usd) as input_cost_usd,
    sum(usage.output_cost_usd) as output_cost_usd,
    sum(usage.storage_cost_usd) as storage_cost_usd,
    sum(usage.tool_cost_usd) as tool_cost_usd,
    sum(usage.unitemised_cost_usd) as unitemised_cost_usd,
    sum(usage.cost_usd) as cost_usd,
    sum(usage.list_cost_usd) as list_cost_usd,
    sum(usage.no_cache_input_cost_usd) as no_cache_input_cost_usd,
    sum(usage.read_savings_usd) as read_savings_usd,
    sum(usage.write_premium_usd) as write_premium_usd,
    sum(usage.net_savings_usd) as net_savings_usd,
    cast(sum(usage.read_back_tokens) as bigint) as read_back_tokens,
    cast(sum(usage.wasted_tokens) as bigint) as wasted_tokens,
    cast(sum(usage.open_tokens) as bigint) as open_tokens,
    cast(sum(usage.unknown_tokens) as bigint) as unknown_tokens,
    sum(usage.wasted_usd) as wasted_usd,
    sum(usage.open_usd) as open_usd,
    sum(usage.unknown_usd) as unknown_usd,
    sum(coalesce(usage.idle_storage_usd, 0 * usage.storage_cost_usd)) as idle_storage_usd,
    cast(sum(usage.missed_tokens) as bigint) as missed_tokens,
    sum(usage.rebuild_cost_usd) as rebuild_cost_usd,
    cast(sum(usage.cache_read_tokens) + sum(usage.achievable_tokens) as bigint) as achievable_read_tokens,
    bool_or(usage.is_estimate) as is_estimate,
    bool_or(usage.origin = 'bill') as has_estimated_tokens
from usage
inner join labels on usage.label_set_id = labels.label_set_id
where usage.origin != 'calls'
group by
    usage.usage_date, usage.team, usage.provider, usage.platform, usage.model, usage.cost_basis, labels.source,
    labels.account, labels.workspace, labels.api_key, labels.user_name, labels.project, labels.agent, labels.workload,
    usage.client_version, labels.service_tier, labels.region
