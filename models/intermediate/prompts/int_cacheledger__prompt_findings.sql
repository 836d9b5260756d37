{{ config(materialized='table') }}

with

losses as (
    select * from {{ ref('int_cacheledger__pair_losses') }}
),

calls as (
    select * from {{ ref('int_cacheledger__prompted_calls') }}
),

blocks as (
    select * from {{ ref('stg_cacheledger__prompt_blocks') }}
),

turns as (
    select * from {{ ref('stg_cacheledger__prompt_turns') }}
),

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

-- A call's own history explains it best. Its opening may still have been kept alive by other calls.
ranked as (
    select
        *,
        row_number() over (
            partition by call_id
            order by break_kind is null asc, left_tokens is null asc, is_history desc
        ) as choice,
        max(case when break_kind is not null then regained_tokens end) over same_fault as most_regained_tokens,
        max(case when break_kind is not null and is_alive and not is_parallel then lost_tokens end) over same_call
            as achievable_tokens,
        max(case when is_history and break_kind is null then left_tokens end) over same_call as history_tokens,
        max(case when is_history and break_kind is null then gap_ms end) over same_call as history_gap_ms
    from losses
    where break_kind is not null or left_tokens is not null
    window
        same_call as (partition by call_id),
        same_fault as (partition by call_id, break_kind in ('breakpoint_missing', 'look_back'))
),

chosen as (
    select
        ranked.*,
        calls.started_at,
        calls.at_ms,
        calls.cache_key,
        calls.sender_key,
        calls.opening_end,
        case
            when ranked.common_size <= calls.tools_end then calls.tools_hash
            when ranked.common_size <= calls.system_end then calls.system_hash
            when ranked.common_size <= calls.opening_end then calls.opening_hash
        end as common_section_hash,
        ranked.common_size - case
            when ranked.common_size <= calls.tools_end then 0
            when ranked.common_size <= calls.system_end then calls.tools_end
            else calls.system_end
        end as common_section_size
    from ranked
    inner join calls on ranked.call_id = calls.call_id
    -- A compaction is meant to replace the history.
    where ranked.choice = 1 and calls.follows is null
),

editing_senders as (
    select sender_key from chosen
    where break_kind = 'text_changed'
),

openers as (
    select
        call_id,
        count(case when prompt_size = opening_end then 1 end) over (
            partition by cache_key, sender_key order by at_ms, call_id rows unbounded preceding
        ) as opener_number
    from calls
    where sender_key in (select senders.sender_key from editing_senders as senders)
),

text_changes as (
    select
        chosen.*,
        openers.opener_number
    from chosen
    inner join openers on chosen.call_id = openers.call_id
    where chosen.break_kind = 'text_changed'
),

followed_changes as (
    select earlier_id from text_changes
    where gap_ms <= 3600000
),

-- Text that differs from call to call, as against an edit that then stays for a while.
variations as (
    select
        call_id,
        stable_front_size >= (select thresholds.stable_size from thresholds) or not (is_history and has_grown)
            as has_stable_text,
        case
            when is_history
                then earlier_id in (select others.call_id from text_changes as others)
                    or call_id in (select followed.earlier_id from followed_changes as followed)
            else opener_number - lag(opener_number) over place <= 2
                or (lead(opener_number) over place - opener_number <= 2 and lead(at_ms) over place - at_ms <= 3600000)
        end as is_repeated
    from text_changes
    window place as (partition by cache_key, sender_key, is_history, path order by at_ms, call_id)
),

-- The block at which a missing breakpoint belongs.
last_common_blocks as (
    select
        chosen.call_id,
        blocks.path,
        blocks.tool_name,
        blocks.index_in_path,
        chosen.common_section_size < blocks.start_offset + blocks.size as is_cut
    from chosen
    inner join blocks on chosen.common_section_hash = blocks.section_hash
    where chosen.break_kind = 'breakpoint_missing'
        and chosen.common_section_size between blocks.start_offset + 1 and blocks.start_offset + blocks.size
),

placed as (
    select
        chosen.*,
        case
            when variations.has_stable_text and variations.is_repeated then 'varying_before_stable'
            else chosen.break_kind
        end as final_kind,
        case
            when chosen.break_kind in ('breakpoint_missing', 'look_back')
                then coalesce(chosen.earlier_last_path, common.path, turns.path)
            else chosen.path
        end as break_at,
        case
            when chosen.break_kind = 'look_back' then cast(chosen.blocks_back as varchar) || ' blocks back'
            when chosen.break_kind in ('tool_order', 'parameter_changed', 'history_trimmed') then null
            when chosen.break_kind = 'breakpoint_missing'
                and not (chosen.earlier_last_path is null and coalesce(common.is_cut, false))
                then common.tool_name
            when chosen.tool_name is not null then chosen.tool_name
            when chosen.last_line > chosen.first_line
                then 'lines ' || cast(chosen.first_line as varchar) || ' to ' || cast(chosen.last_line as varchar)
            else 'line ' || cast(chosen.first_line as varchar)
        end as place_detail
    from chosen
    left join variations on chosen.call_id = variations.call_id
    left join last_common_blocks as common on chosen.call_id = common.call_id
    left join turns on chosen.fork_hash = turns.turn_hash and chosen.common_size > chosen.opening_end
),

findings as (
    select
        call_id,
        started_at,
        earlier_id,
        earlier_ms,
        is_history,
        is_caching_off,
        final_kind as break_kind,
        case when final_kind is not null then break_at end as break_at,
        case
            when final_kind is null then null
            when index_in_path > 0 and place_detail like 'line%'
                then place_detail || ' of block ' || cast(index_in_path as varchar)
            else place_detail
        end as break_detail,
        case when final_kind = 'volatile_value' then value_kind end as value_kind,
        case when final_kind is not null then lost_tokens end as lost_tokens,
        following_tokens,
        coalesce(most_regained_tokens, 0) as regained_tokens,
        coalesce(achievable_tokens, 0) as achievable_tokens,
        dropped_tokens,
        case
            when final_kind is null or most_regained_tokens > 0 then null
            when break_count > 1 then 'another_break'
            when is_parallel then 'parallel'
            when not is_alive then 'pause'
            else 'no_entry'
        end as obstacle,
        -- What an earlier call had left for this one, with the prompt as it is.
        case when final_kind is null then left_tokens else history_tokens end as left_tokens,
        case when final_kind is null then gap_ms else coalesce(history_gap_ms, gap_ms) end as left_ms,
        is_parallel
    from placed
),

absorbed as (
    select max(change_id) as change_id from calls
)

select
    findings.*,
    absorbed.change_id
from absorbed
left join findings on true
