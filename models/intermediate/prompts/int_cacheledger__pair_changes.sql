-- Counts outrank fingerprints. A difference matters only if it stands before shared text that was not read.
{{ config(materialized='table') }}

with

sections as (
    select * from {{ ref('int_cacheledger__pair_sections') }}
),

pairs as (
    select * from {{ ref('int_cacheledger__prompt_pairs') }}
),

calls as (
    select * from {{ ref('int_cacheledger__prompted_calls') }}
),

heads as (
    select * from {{ ref('int_cacheledger__prompt_heads') }}
),

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

shares as (
    select
        call_id,
        is_history,
        cast(sum(shared_size) as bigint) as shared_size,
        coalesce(max(shared_end), 0) as shared_end,
        coalesce(max(shared_block_end), 0) as shared_block_end,
        cast(sum(case when section_number <= 2 then shared_size else 0 end) as bigint) as shared_head_size,
        cast(sum(case when section_number <= 4 then shared_size else 0 end) as bigint) as shared_front_size,
        cast(sum(earlier_varying_size) as bigint) as earlier_varying_size,
        max_by(last_shared_hash, section_number) filter (where last_shared_hash is not null and shared_size > 0)
            as last_shared_hash
    from sections
    group by call_id, is_history
),

-- Retrieved documents overlap by chance. Text is stable if call after call ends its shared part on the same piece.
steady_shares as (
    select
        shares.*,
        coalesce(
            shares.last_shared_hash = lag(shares.last_shared_hash) over sender
            and shares.last_shared_hash = lag(shares.last_shared_hash, 2) over sender,
            false
        ) as is_steady
    from shares
    inner join calls on shares.call_id = calls.call_id
    window sender as (
        partition by calls.cache_key, calls.sender_key, shares.is_history order by calls.at_ms, calls.call_id
    )
),

changes as (
    select
        sections.*,
        -- An entry ends at a block's end, unless the cache is automatic.
        case when calls.uses_breakpoints then sections.block_offset else sections.exact_offset end as break_offset,
        shares.shared_size - case
            when sections.change_kind in ('text_changed', 'history_edited') or not calls.uses_breakpoints
                then sections.exact_offset
            else sections.block_offset
        end as stable_size,
        greatest(shares.shared_end - shares.shared_size, shares.earlier_varying_size) as varying_size,
        shares.shared_front_size - sections.exact_offset as stable_front_size,
        shares.is_steady,
        calls.last_mark_offset,
        pairs.is_alive or (calls.needs_opt_in and pairs.is_history) as can_blame_a_setting,
        sections.section_number <= 2 and heads.is_difference_ignored as is_ignored,
        -- A head that was sent before may have been read from an entry of its own.
        (sections.section_number > 2 or heads.first_ms = calls.at_ms)
        and 2 * calls.read_tokens
        > {{ tokens_before('sections.exact_offset') }} + {{ tokens_before('shares.shared_end') }} as was_read_past
    from sections
    inner join steady_shares as shares on sections.call_id = shares.call_id and sections.is_history = shares.is_history
    inner join pairs on sections.call_id = pairs.call_id and sections.is_history = pairs.is_history
    inner join calls on sections.call_id = calls.call_id
    inner join heads
        on calls.cache_key = heads.cache_key
        and calls.tools_hash = heads.tools_hash
        and calls.system_hash = heads.system_hash
    where sections.change_kind is not null
),

judged as (
    select
        changes.*,
        case
            when changes.section = 'settings' then changes.can_blame_a_setting
            when changes.is_ignored or changes.break_offset >= changes.last_mark_offset then false
            when changes.was_read_past and changes.section != 'history'
                and (changes.section != 'opening' or changes.change_kind in ('volatile_value', 'key_order'))
                and changes.stable_size > 0
                then false
            when changes.is_history then true
            when changes.stable_size < thresholds.stable_size then false
            when changes.change_kind not in ('text_changed', 'tool_changed') then true
            else changes.is_steady or changes.stable_size >= 3 * changes.varying_size
        end as is_break
    from changes
    cross join thresholds
),

ranked as (
    select
        *,
        row_number() over (partition by call_id, is_history order by is_break desc, section_number asc) as choice,
        -- A changed opening is also a rewritten history, which is the same fault.
        count(case when is_break and section_number <= 3 then 1 end) over pair
        + least(count(case when is_break and section_number > 3 then 1 end) over pair, 1) as break_count,
        min(case when section != 'settings' and not is_ignored then exact_offset end) over pair as parting_offset
    from judged
    window pair as (partition by call_id, is_history)
)

select
    shares.call_id,
    shares.is_history,
    shares.shared_size,
    shares.shared_end,
    shares.shared_block_end,
    shares.shared_head_size,
    least(coalesce(ranked.parting_offset, shares.shared_end), shares.shared_end) as common_size,
    case when ranked.is_break then ranked.change_kind end as change_kind,
    coalesce(ranked.break_count, 0) as break_count,
    ranked.path,
    ranked.tool_name,
    ranked.index_in_path,
    ranked.value_kind,
    ranked.first_line,
    ranked.last_line,
    ranked.break_offset,
    ranked.exact_offset,
    ranked.stable_front_size
from shares
left join ranked on shares.call_id = ranked.call_id and shares.is_history = ranked.is_history and ranked.choice = 1
