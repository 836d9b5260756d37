{{ config(materialized='table') }}

with

pairs as (
    select * from {{ ref('int_cacheledger__prompt_pairs') }}
),

changes as (
    select * from {{ ref('int_cacheledger__pair_changes') }}
),

calls as (
    select * from {{ ref('int_cacheledger__prompted_calls') }}
),

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

marks as (
    select
        changes.call_id,
        changes.is_history,
        changes.shared_block_end,
        changes.common_size,
        pairs.earlier_mark_position,
        {{ field_of('entries.entry', 1) }} as mark_offset,
        {{ field_of('entries.entry', 2) }} as mark_position
    from changes
    inner join pairs on changes.call_id = pairs.call_id and changes.is_history = pairs.is_history
    inner join calls on changes.call_id = calls.call_id
    cross join unnest(split(calls.breakpoints, ' ')) as entries (entry)
    where entries.entry != ''
),

nearest_marks as (
    select
        call_id,
        is_history,
        max(mark_offset) filter (where mark_offset <= shared_block_end) as shared_mark_offset,
        max(mark_offset) filter (where mark_offset <= common_size) as common_mark_offset,
        min(mark_position - earlier_mark_position) filter (where mark_position >= earlier_mark_position) as blocks_back
    from marks
    group by call_id, is_history
),

kinds as (
    select
        changes.*,
        pairs.earlier_id,
        pairs.earlier_ms,
        pairs.relation,
        pairs.relation in ('continued', 'repeated') as extends_earlier,
        pairs.gap_ms,
        pairs.is_alive,
        pairs.is_parallel,
        pairs.has_grown,
        pairs.earlier_size,
        pairs.earlier_prompt_tokens,
        pairs.earlier_end_tokens,
        pairs.earlier_last_path,
        pairs.fork_hash,
        calls.read_tokens,
        calls.prompt_tokens,
        calls.prompt_size,
        calls.system_end,
        calls.known_offset,
        calls.known_tokens,
        calls.minimum_tokens,
        calls.promises_hits,
        calls.uses_breakpoints,
        calls.uses_breakpoints and calls.breakpoints = '' as is_caching_off,
        marks.blocks_back,
        -- An automatic cache ends an entry at some step before the prompts part, on average halfway.
        case
            when calls.uses_breakpoints then 0
            when calls.promises_hits then {{ quotient('calls.granularity_tokens', 2) }}
            else 512
        end as rounding_tokens,
        least(changes.shared_end, coalesce(calls.last_mark_offset, calls.prompt_size)) as losable_end,
        case
            when calls.uses_breakpoints and not pairs.is_history
                then least(changes.shared_end, coalesce(marks.shared_mark_offset, 0))
            else least(changes.shared_end, coalesce(calls.last_mark_offset, calls.prompt_size))
        end as regainable_end,
        case when calls.uses_breakpoints then coalesce(marks.common_mark_offset, 0) else changes.common_size end
            as left_end,
        case
            when changes.change_kind is not null then changes.change_kind
            when not calls.uses_breakpoints then null
            when (not pairs.is_history or changes.common_size < changes.shared_end)
                and changes.common_size - coalesce(marks.common_mark_offset, 0) >= thresholds.stable_size
                then 'breakpoint_missing'
            when not pairs.is_history or changes.common_size < changes.shared_end then null
            when marks.blocks_back is null
                or pairs.earlier_size - pairs.earlier_mark_offset >= thresholds.stable_size / 2
                then 'breakpoint_missing'
            when marks.blocks_back >= thresholds.look_back_blocks then 'look_back'
        end as break_kind
    from changes
    inner join pairs on changes.call_id = pairs.call_id and changes.is_history = pairs.is_history
    inner join calls on changes.call_id = calls.call_id
    left join nearest_marks as marks on changes.call_id = marks.call_id and changes.is_history = marks.is_history
    cross join thresholds
),

-- Text that varies has to move behind the cached prefix, so it is no part of what a fix regains.
varying as (
    select
        *,
        {{ tokens_before('shared_end') }} - {{ tokens_before('shared_size') }} as varying_tokens,
        {{ tokens_before('least(system_end, shared_end)') }} - {{ tokens_before('shared_head_size') }}
            as varying_head_tokens
    from kinds
),

-- The earlier call's counts are exact, so they are used wherever this prompt holds all of that one.
reaches as (
    select
        *,
        case
            when break_kind = 'breakpoint_missing' and extends_earlier and common_size = shared_end
                then earlier_prompt_tokens
            when break_kind = 'breakpoint_missing' then {{ tokens_before('common_size') }}
            when is_history and losable_end = shared_end and (extends_earlier or shared_end = earlier_size)
                then earlier_end_tokens - varying_tokens
            else {{ tokens_before('losable_end') }}
                - case when losable_end > system_end then varying_tokens else varying_head_tokens end
        end - rounding_tokens as losable_tokens,
        {{ tokens_before('regainable_end') }} - rounding_tokens
        - case when regainable_end > system_end then varying_tokens else varying_head_tokens end as regainable_tokens,
        case
            when extends_earlier and common_size = shared_end then earlier_end_tokens
            else {{ tokens_before('left_end') }}
        end as left_tokens
    from varying
),

losses as (
    select
        *,
        break_kind is not null
        and losable_tokens >= minimum_tokens
        and losable_tokens - read_tokens >= case when promises_hits then greatest(rounding_tokens, 256) else 1024 end
            as has_lost
    from reaches
)

select
    call_id,
    is_history,
    earlier_id,
    earlier_ms,
    gap_ms,
    is_alive,
    is_parallel,
    is_caching_off,
    has_grown,
    case
        when not has_lost then null
        -- A history that does not grow is a fixed set of examples.
        when break_kind = 'history_edited' and not has_grown and prompt_size >= 0.8 * earlier_size then 'text_changed'
        else break_kind
    end as break_kind,
    break_count,
    path,
    tool_name,
    index_in_path,
    value_kind,
    first_line,
    last_line,
    stable_front_size,
    blocks_back,
    common_size,
    case when is_history and common_size = shared_end then earlier_last_path end as earlier_last_path,
    fork_hash,
    least(losable_tokens, prompt_tokens) - read_tokens as lost_tokens,
    greatest(losable_tokens - {{ tokens_before('coalesce(exact_offset, 0)') }}, 0) as following_tokens,
    -- What fixing this alone would have read.
    case
        when not is_alive or is_parallel or not promises_hits or break_count > 1 then 0
        when change_kind is not null and is_caching_off then 0
        when is_history or change_kind is null then least(losable_tokens, prompt_tokens) - read_tokens
        when regainable_tokens >= minimum_tokens then greatest(regainable_tokens - read_tokens, 0)
        else 0
    end as regained_tokens,
    case
        when break_kind in ('history_trimmed', 'history_edited')
            then greatest(earlier_prompt_tokens - {{ tokens_before('shared_end') }} + varying_tokens, 0)
        else 0
    end as dropped_tokens,
    -- Only a whole earlier prompt gives exact tokens, so any other shortfall must be large.
    case
        when change_kind is null and left_tokens >= minimum_tokens
            and (extends_earlier or left_tokens - read_tokens >= 256 + 0.25 * left_tokens)
            then left_tokens
    end as left_tokens
from losses
