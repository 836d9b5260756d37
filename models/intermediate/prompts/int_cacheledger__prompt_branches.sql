-- Turns form a tree, and each was brought by the first prompt that held it. So the turns that a prompt brought show
-- where it left the histories before it, and those that were also seen elsewhere show that it rewrote one.
{{ config(materialized='table') }}

with

turns as (
    select * from {{ ref('stg_cacheledger__prompt_turns') }}
),

forked as (
    select parent_hash from turns
    group by parent_hash
    having count(*) > 1
),

repeated as (
    select pair_hash from turns
    group by pair_hash
    having count(*) > 1
),

siblings as (
    select
        turn_hash,
        lag(last_turn_hash) over elder as last_turn_hash,
        sorted_hash = lag(sorted_hash) over elder as is_reordered,
        masked_hash = lag(masked_hash) over elder as is_alike
    from turns
    where parent_hash in (select forked.parent_hash from forked)
    window elder as (partition by parent_hash order by seen_at, turn_hash)
),

recurrences as (
    select
        turn_hash,
        nullif(lag(last_turn_hash) over elder, last_turn_hash) as last_turn_hash,
        lag(position) over elder - position as dropped_turns
    from turns
    where pair_hash in (select repeated.pair_hash from repeated)
    window elder as (partition by pair_hash order by seen_at, position, turn_hash)
),

brought as (
    select
        turns.*,
        recurrences.last_turn_hash as earlier_hash,
        recurrences.dropped_turns,
        case when recurrences.last_turn_hash is not null and turns.position > 0 then turns.position end as kept_position
    from turns
    left join recurrences on turns.turn_hash = recurrences.turn_hash
),

branches as (
    select
        last_turn_hash,
        min_by(turn_hash, position) as first_turn_hash,
        max(position) as last_position,
        max(case when is_reply then position end) as last_reply_position,
        max(kept_position) as kept_position,
        max_by(end_offset, kept_position) as kept_end,
        max_by(earlier_hash, kept_position) as earlier_hash,
        max_by(dropped_turns, kept_position) as dropped_turns
    from brought
    group by last_turn_hash
),

forks as (
    select
        branches.*,
        first_turn.parent_hash as fork_hash,
        first_turn.position as first_position,
        first_turn.path as first_path,
        first_turn.end_offset - first_turn.size as fork_size,
        first_turn.end_offset as first_end,
        siblings.is_reordered,
        siblings.is_alike,
        siblings.last_turn_hash is not null and first_turn.position > 0 as has_sibling,
        -- A question that was already answered has changed. A new question, or a new answer, is no edit.
        case
            when first_turn.position > 0 and not first_turn.is_reply
                and branches.last_reply_position > first_turn.position
                then siblings.last_turn_hash
        end as answered_hash
    from branches
    inner join turns as first_turn on branches.first_turn_hash = first_turn.turn_hash
    left join siblings on branches.first_turn_hash = siblings.turn_hash
),

rewrites as (
    select
        *,
        case
            when dropped_turns > 0 then 'history_trimmed'
            when is_reordered then 'key_order'
            when is_alike then 'volatile_value'
            else 'history_edited'
        end as rewrite_kind,
        coalesce(kept_position between first_position + 1 and last_position - 1, false) as keeps_old_turns
    from forks
)

select
    rewrites.last_turn_hash,
    rewrites.fork_hash,
    rewrites.fork_size,
    coalesce(undone.first_path, rewrites.first_path) as first_path,
    coalesce(undone.rewrite_kind, rewrites.rewrite_kind) as rewrite_kind,
    coalesce(rewrites.earlier_hash, rewrites.answered_hash) as rewritten_hash,
    coalesce(rewrites.kept_end, rewrites.first_end) as kept_end,
    -- Stock phrases recur by chance, so a plain continuation is tried first unless the signs are strong.
    rewrites.has_sibling or undone.last_turn_hash is not null
    or (rewrites.first_position = 0 and rewrites.keeps_old_turns) as is_clearly_rewritten
from rewrites
-- A prompt that undoes the previous one's rewrite goes on from an older branch, and differs where that one did.
left join rewrites as undone
    on rewrites.earlier_hash = undone.last_turn_hash
    and rewrites.first_position > undone.first_position
    and rewrites.keeps_old_turns
    and not rewrites.has_sibling
    and undone.rewrite_kind in ('key_order', 'volatile_value')
