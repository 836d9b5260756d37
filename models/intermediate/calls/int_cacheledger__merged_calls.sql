{{ config(materialized='incremental', pre_hook='{{ delete_changed_rows() }}') }}

with

repeated_ids as (
    select * from {{ ref('int_cacheledger__repeated_ids') }}
),

recent_calls as (
    select call_hash from repeated_ids
    where last_copy_at > {{ built_until() }}
),

copies as (
    select
        copies.*,
        repeated_ids.call_hash,
        copies.uncached_tokens + copies.read_tokens + copies.write_tokens as prompt_tokens,
        max(copies.iteration) over same_id as last_iteration,
        bool_or(copies.id_may_repeat) over same_id as is_told_by_counts,
        -- A share of a run's output may be larger than the call's own, which another copy has.
        coalesce(copies.quirk = 'output_is_shared', false)
        and bool_or(coalesce(copies.quirk, '') not in ('output_is_shared', 'output_is_a_floor')) over same_id
            as is_outranked
    from {{ ref('int_cacheledger__call_copies') }} as copies
    inner join repeated_ids on copies.record_hash = repeated_ids.record_hash
    where repeated_ids.call_hash in (select recent_calls.call_hash from recent_calls)
    window same_id as (partition by repeated_ids.call_hash)
),

-- Where a gateway may reuse an id, other input counts mean another call. The first keeps its id.
identified as (
    select
        *,
        call_hash + iteration - 1000 + 1000 * dense_rank() over (
            partition by call_hash, iteration
            order by
                case when is_told_by_counts then prompt_tokens end,
                case when is_told_by_counts then read_tokens end
        ) as call_id
    from copies
    -- A whole call repeats its steps.
    where iteration > 0 or last_iteration = 0
),

ranked as (
    select
        *,
        row_number() over (
            partition by call_id
            order by
                is_outranked asc, prompt_tokens + output_tokens desc, has_write_count desc, has_write_split desc,
                copy_rank asc, source asc, started_at asc, quirk asc nulls first,
                -- The rest only break ties, so that the order of loading never decides.
                uncached_tokens asc, read_tokens asc, write_tokens asc, long_write_tokens asc, output_tokens asc,
                audio_tokens asc, audio_read_tokens asc, web_search_count asc, reported_model asc,
                reported_platform asc, reported_provider asc, account asc, workspace asc, api_key asc, user_name asc,
                project asc, record_team asc, source_team asc, rule_tags asc, plan_source asc,
                coverage_source asc, reported_tier asc, speed asc, reported_region asc, agent asc, thread asc,
                conversation_id asc, follows asc, client_version asc, effort asc, diagnosis asc, explicit_cache asc,
                tags asc, reported_cost_usd asc, ended_at asc, is_charged asc, is_rollup asc, prompt_hash asc,
                called_tools asc
        ) as preference
    from identified
),

-- Each label comes from the best copy that has it.
pooled as (
    select
        call_id,
        min(request_id) filter (where record_hash = call_hash) as request_id,
        min_by(reported_model, preference) filter (where reported_model is not null) as reported_model,
        min_by(reported_platform, preference) filter (where reported_platform is not null) as reported_platform,
        min_by(reported_provider, preference) filter (where reported_provider is not null) as reported_provider,
        min_by(account, preference) filter (where account is not null) as account,
        min_by(workspace, preference) filter (where workspace is not null) as workspace,
        min_by(api_key, preference) filter (where api_key is not null) as api_key,
        min_by(user_name, preference) filter (where user_name is not null) as user_name,
        min_by(project, preference) filter (where project is not null) as project,
        min_by(record_team, preference) filter (where record_team is not null) as record_team,
        min_by(source_team, preference) filter (where source_team is not null) as source_team,
        min_by(rule_tags, preference) filter (where rule_tags is not null) as rule_tags,
        min_by(plan_source, preference) filter (where plan_source is not null) as plan_source,
        min_by(coverage_source, preference) filter (where coverage_source is not null) as coverage_source,
        min_by(reported_tier, preference) filter (where reported_tier is not null) as reported_tier,
        min_by(speed, preference) filter (where speed is not null) as speed,
        min_by(reported_region, preference) filter (where reported_region is not null) as reported_region,
        min_by(agent, preference) filter (where agent is not null) as agent,
        min_by(thread, preference) filter (where thread is not null) as thread,
        min_by(conversation_id, preference) filter (where conversation_id is not null) as conversation_id,
        min_by(follows, preference) filter (where follows is not null) as follows,
        min_by(client_version, preference) filter (where client_version is not null) as client_version,
        min_by(effort, preference) filter (where effort is not null) as effort,
        min_by(diagnosis, preference) filter (where diagnosis is not null) as diagnosis,
        min_by(explicit_cache, preference) filter (where explicit_cache is not null) as explicit_cache,
        min_by(prompt_hash, preference) filter (where prompt_hash is not null) as prompt_hash,
        min_by(called_tools, preference) filter (where called_tools is not null) as called_tools,
        min_by(tags, preference) filter (where tags is not null) as tags,
        min_by(reported_cost_usd, preference) filter (where reported_cost_usd is not null) as reported_cost_usd,
        min_by(reported_cost_usd, preference) filter (where is_cost_billed) as billed_usd,
        bool_or(is_subscription) as is_subscription
    from ranked
    group by call_id
),

merged as (
    select
        ranked.call_id,
        coalesce(pooled.request_id, ranked.request_id) as request_id,
        ranked.iteration,
        ranked.started_at,
        ranked.ended_at,
        ranked.source,
        ranked.quirk,
        ranked.is_charged,
        ranked.has_write_count,
        ranked.has_write_split,
        ranked.is_rollup,
        ranked.uncached_tokens,
        ranked.read_tokens,
        ranked.write_tokens,
        ranked.long_write_tokens,
        ranked.output_tokens,
        ranked.audio_tokens,
        ranked.audio_read_tokens,
        ranked.web_search_count,
        pooled.reported_model,
        pooled.reported_platform,
        pooled.reported_provider,
        pooled.account,
        pooled.workspace,
        pooled.api_key,
        pooled.user_name,
        pooled.project,
        pooled.record_team,
        pooled.source_team,
        pooled.rule_tags,
        pooled.plan_source,
        pooled.coverage_source,
        pooled.reported_tier,
        pooled.speed,
        pooled.reported_region,
        pooled.agent,
        pooled.thread,
        pooled.is_subscription,
        pooled.conversation_id,
        pooled.follows,
        pooled.client_version,
        pooled.effort,
        pooled.diagnosis,
        pooled.explicit_cache,
        pooled.prompt_hash,
        pooled.called_tools,
        pooled.tags,
        -- The biller's charge outranks a client's estimate, whichever copy has the counts.
        coalesce(pooled.billed_usd, pooled.reported_cost_usd) as reported_cost_usd,
        pooled.billed_usd is not null as is_cost_billed
    from ranked
    inner join pooled on ranked.call_id = pooled.call_id
    where ranked.preference = 1 and ranked.started_at > {{ built_until() }}
),

absorbed as (
    select max(change_id) as change_id from repeated_ids
)

select
    merged.*,
    absorbed.change_id
from absorbed
left join merged on true
