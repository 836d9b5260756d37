with

itemised as (
    select * from {{ ref('int_cacheledger__itemised_totals') }}
),

lone_sessions as (
    select * from {{ ref('int_cacheledger__lone_sessions') }}
),

calls as (
    select * from {{ ref('stg_cacheledger__calls') }}
),

files as (
    select * from {{ ref('int_cacheledger__files') }}
)

select
    calls.record_hash,
    calls.request_id,
    calls.iteration,
    calls.id_may_repeat,
    calls.copy_rank,
    calls.started_at,
    calls.ended_at,
    -- labels
    files.source,
    calls.model as reported_model,
    coalesce(files.source_platform, calls.platform) as reported_platform,
    coalesce(calls.provider, files.source_provider) as reported_provider,
    coalesce(files.source_account, calls.account) as account,
    calls.workspace,
    calls.api_key,
    coalesce(calls.user_name, files.path_user) as user_name,
    calls.project,
    calls.team as record_team,
    files.source_team,
    case when files.has_tag_rules then calls.tags end as rule_tags,
    files.plan_source,
    files.coverage_source,
    calls.service_tier as reported_tier,
    calls.speed,
    coalesce(calls.region, files.source_region) as reported_region,
    calls.agent,
    calls.thread,
    calls.quirk,
    calls.is_subscription,
    calls.is_charged,
    calls.is_cost_billed,
    calls.has_write_count,
    calls.has_write_split,
    calls.is_rollup,
    -- details
    nullif(calls.conversation_id, lone_sessions.conversation_id) as conversation_id,
    calls.follows,
    calls.client_version,
    calls.effort,
    calls.diagnosis,
    calls.explicit_cache,
    calls.prompt_hash,
    calls.called_tools,
    calls.tags,
    -- counts
    greatest(calls.uncached_tokens - coalesce(itemised.uncached_tokens, 0), 0) as uncached_tokens,
    greatest(calls.read_tokens - coalesce(itemised.read_tokens, 0), 0) as read_tokens,
    greatest(calls.write_tokens - coalesce(itemised.write_tokens, 0), 0) as write_tokens,
    greatest(0, least(
        calls.long_write_tokens - coalesce(itemised.long_write_tokens, 0),
        calls.write_tokens - coalesce(itemised.write_tokens, 0)
    )) as long_write_tokens,
    greatest(calls.output_tokens - coalesce(itemised.output_tokens, 0), 0) as output_tokens,
    calls.audio_tokens,
    calls.audio_read_tokens,
    calls.web_search_count,
    case when itemised.record_hash is null then calls.reported_cost_usd end as reported_cost_usd
from calls
inner join files on calls.file_id = files.file_id
left join lone_sessions on calls.record_hash = lone_sessions.record_hash
left join itemised on calls.record_hash = itemised.record_hash
-- A session's total adds only the tokens that no call has.
where itemised.record_hash is null
    or calls.uncached_tokens + calls.read_tokens + calls.write_tokens + calls.output_tokens
    > itemised.uncached_tokens + itemised.read_tokens + itemised.write_tokens + itemised.output_tokens
