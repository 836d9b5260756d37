-- Two blocks that differ may still share most of their text, at the same place or at another.
{{ config(materialized='table') }}

with

blocks as (
    select * from {{ ref('int_cacheledger__compared_blocks') }}
),

texts as (
    select * from {{ ref('stg_cacheledger__prompt_texts') }}
),

unshared_pieces as (
    select
        blocks.pair_key,
        blocks.is_own,
        blocks.position,
        blocks.start_offset,
        blocks.start_offset + blocks.size as block_end,
        {{ field_of('entries.entry', 1) }} as piece_hash,
        {{ field_of('entries.entry', 2) }} as piece_offset,
        {{ field_of('entries.entry', 3) }} as size,
        {{ field_of('entries.entry', 4) }} as first_line,
        {{ field_of('entries.entry', 5) }} as last_line
    from blocks
    inner join texts on blocks.masked_hash = texts.masked_hash
    cross join unnest(split(texts.pieces, ' ')) as entries (entry)
    where not blocks.is_in_both
),

earlier_pieces as (
    select
        pair_key,
        piece_hash,
        max(start_offset + piece_offset + size) as end_offset
    from unshared_pieces
    where not is_own
    group by pair_key, piece_hash
),

own_pieces as (
    select
        own.*,
        earlier.end_offset as earlier_end,
        same.pair_key is not null as is_in_place
    from unshared_pieces as own
    left join earlier_pieces as earlier on own.pair_key = earlier.pair_key and own.piece_hash = earlier.piece_hash
    left join unshared_pieces as same
        on own.pair_key = same.pair_key
        and own.position = same.position
        and own.piece_hash = same.piece_hash
        and own.piece_offset = same.piece_offset
        and not same.is_own
    where own.is_own
)

select
    pair_key,
    position,
    cast(coalesce(sum(size) filter (where earlier_end is not null), 0) as bigint) as shared_size,
    max(start_offset + piece_offset + size) filter (where earlier_end is not null) as shared_end,
    max(block_end) filter (where earlier_end is not null) as shared_block_end,
    max(earlier_end) as earlier_shared_end,
    max_by(piece_hash, piece_offset) filter (where earlier_end is not null) as last_shared_hash,
    coalesce(min(piece_offset) filter (where not is_in_place), max(piece_offset + size)) as same_size,
    min(first_line) filter (where not is_in_place) as first_line,
    min(last_line) filter (where not is_in_place) as last_line
from own_pieces
group by pair_key, position
