with

ledger as (
    select * from {{ ref('int_cacheledger__write_ledger') }}
),

resumed as (
    select * from {{ ref('int_cacheledger__resumed_calls') }}
),

firsts as (
    select * from {{ ref('int_cacheledger__first_calls') }}
),

findings as (
    select * from {{ ref('int_cacheledger__prompt_findings') }}
),

calls as (
    select
        ledger.*,
        resumed.resumed_tokens,
        resumed.resumed_after_ms,
        firsts.gap_ms as sender_gap_ms,
        firsts.previous_end_tokens as sender_end_tokens,
        firsts.unread_run_ms as sender_run_ms,
        firsts.steady_read_tokens,
        findings.break_kind,
        findings.lost_tokens,
        findings.left_tokens,
        findings.left_ms,
        coalesce(findings.is_parallel, false) as is_parallel_prompt,
        coalesce(findings.achievable_tokens, 0) as achievable_tokens,
        ledger.conversation_id is not null as has_id,
        ledger.prompt_hash is not null as is_fingerprinted,
        case
            when ledger.diagnosis in ('system_changed', 'messages_changed', 'input_changed') then 'prefix_changed'
            when ledger.diagnosis = 'tools_changed' then 'tools_changed'
            when ledger.diagnosis = 'model_changed' then 'model_switched'
            when ledger.diagnosis = 'context_compacted' then 'compacted'
            when ledger.diagnosis like '%_changed' then 'settings_changed'
        end as diagnosed_cause,
        -- A call that only read shows no lifetime, but the same client chose this one's.
        coalesce(ledger.previous_ttl_ms, ledger.ttl_ms, ledger.short_ttl_ms) as lifetime_ms,
        -- Going back to a model is no switch while that model still holds the conversation.
        ledger.switch_tokens is not null
        and not coalesce(ledger.read_tokens >= ledger.previous_end_tokens - ledger.granularity_tokens + 1, false)
            as is_switch
    from ledger
    left join resumed on ledger.call_id = resumed.call_id
    left join firsts on ledger.call_id = firsts.call_id
    left join findings on ledger.call_id = findings.call_id
),

linked as (
    select
        *,
        case
            when not has_timeline or iteration > 1 or explicit_cache is not null or follows = 'clear' then null
            when break_kind is not null then 'fingerprint'
            when is_switch then 'model_switch'
            when left_tokens is not null then 'fingerprint'
            when has_id and gap_ms is not null then 'conversation'
            when diagnosed_cause is not null then 'diagnosis'
            -- The rest are guesses from lengths, which fingerprints make needless.
            when is_fingerprinted then null
            -- Conversations open with prompts of one length by chance, so one that goes on needs more than that.
            when rewrite_idle_ms is not null and (not has_id or ahead_ms is null or is_parallel)
                and (
                    is_parallel or read_tokens = 0 or read_idle_ms is null
                    or steady_read_tokens is not null or read_tokens = previous_read_tokens
                )
                then 'prefix_length'
            when resumed_tokens > read_tokens then 'similar_length'
            when read_tokens > 0 then null
            when steady_read_tokens <= prompt_tokens and (not has_id or ahead_ms is null) then 'neighbours'
            when sender_gap_ms <= lifetime_ms and sender_run_ms <= 2 * lifetime_ms then 'sender'
        end as miss_method
    from calls
)

select
    *,
    case
        when break_kind is not null then read_tokens + lost_tokens
        else least(
                case when write_tokens > 0 then end_tokens else prompt_tokens end,
                case miss_method
                    when 'fingerprint' then left_tokens
                    when 'model_switch' then switch_tokens
                    when 'prefix_length' then end_tokens
                    when 'similar_length' then resumed_tokens
                    when 'neighbours' then steady_read_tokens
                    when 'sender' then sender_end_tokens
                    when 'diagnosis' then coalesce(previous_end_tokens, end_tokens)
                    else coalesce(previous_end_tokens, 0)
                end
            )
    end as expected_tokens,
    case miss_method
        when 'fingerprint' then left_ms
        when 'model_switch' then switch_gap_ms
        when 'prefix_length' then rewrite_idle_ms
        when 'similar_length' then resumed_after_ms
        else coalesce(sender_gap_ms, gap_ms)
    end as idle_ms
from linked
