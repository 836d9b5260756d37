{{ config(materialized='table') }}

with

findings as (
    select * from {{ ref('int_cacheledger__prompt_findings') }}
),

calls as (
    select
        calls.call_id,
        calls.request_id,
        calls.iteration,
        calls.started_at,
        calls.at_ms,
        calls.usage_date,
        calls.conversation_id,
        calls.client_version,
        calls.label_set_id,
        calls.team,
        calls.cost_basis,
        calls.prompt_hash,
        calls.called_tools,
        calls.prompt_tokens,
        calls.uncached_tokens,
        calls.read_tokens,
        calls.write_tokens,
        calls.long_write_tokens,
        calls.needs_opt_in and calls.read_tokens + calls.write_tokens = 0
        and calls.prompt_tokens >= calls.minimum_tokens as is_uncached,
        calls.idle_ms > calls.lifetime_ms as is_after_expiry,
        calls.priced_by,
        calls.input_rate,
        calls.read_rate,
        calls.write_rate,
        calls.long_write_rate,
        findings.earlier_id,
        findings.earlier_ms,
        findings.is_history,
        findings.is_caching_off,
        findings.break_kind,
        findings.break_at,
        findings.break_detail,
        findings.value_kind,
        findings.obstacle,
        findings.following_tokens,
        coalesce(findings.lost_tokens, 0) as lost_tokens,
        coalesce(findings.regained_tokens, 0) as regained_tokens,
        coalesce(findings.dropped_tokens, 0) as dropped_tokens
    from {{ ref('int_cacheledger__priced_calls') }} as calls
    left join findings on calls.call_id = findings.call_id and findings.break_kind is not null
    where calls.prompt_hash is not null
),

parts as (
    select
        *,
        {{ prefix_parts('rebuilt', 'read_tokens + lost_tokens') }},
        {{ prefix_parts('regained', 'read_tokens + regained_tokens') }}
    from calls
)

select
    *,
    {{ rebuild_cost() }} as lost_usd,
    {{ rebuild_cost('regained') }} as regained_usd
from parts
