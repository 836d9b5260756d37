{{ config(materialized='table') }}

with

blocks as (
    select * from {{ ref('int_cacheledger__compared_blocks') }}
),

texts as (
    select * from {{ ref('int_cacheledger__compared_texts') }}
),

own as (
    select * from blocks
    where is_own
),

earlier as (
    select * from blocks
    where not is_own
),

positions as (
    select
        pair_key,
        position
    from blocks
    group by pair_key, position
    having count(*) = 1 or min(exact_hash) != max(exact_hash)
),

first_positions as (
    select
        pair_key,
        min(position) as position
    from positions
    group by pair_key
),

first_differences as (
    select
        firsts.pair_key,
        firsts.position,
        coalesce(own.start_offset, earlier.start_offset) as block_offset,
        own.index_in_path,
        -- Where this prompt's block was merely moved up, the earlier prompt's was removed.
        coalesce(case when not own.is_in_both then own.path end, earlier.path, own.path) as path,
        coalesce(case when not own.is_in_both then own.tool_name end, earlier.tool_name, own.tool_name) as tool_name,
        own.volatile_values,
        earlier.volatile_values as earlier_values,
        case
            when own.sorted_hash = earlier.sorted_hash then 'key_order'
            when own.masked_hash = earlier.masked_hash
                and coalesce(own.tool_name, '') = coalesce(earlier.tool_name, '')
                then 'volatile_value'
        end as slight_kind
    from first_positions as firsts
    left join own on firsts.pair_key = own.pair_key and firsts.position = own.position
    left join earlier on firsts.pair_key = earlier.pair_key and firsts.position = earlier.position
),

changed_values as (
    select
        differences.pair_key,
        min_by(entries.entry, {{ field_of('entries.entry', 3) }}) as entry
    from first_differences as differences
    cross join unnest(split(differences.volatile_values, ' ')) as entries (entry)
    where differences.slight_kind = 'volatile_value'
        and entries.entry != ''
        and strpos(differences.earlier_values || ' ', entries.entry || ' ') = 0
    group by differences.pair_key
),

shared_spans as (
    select
        pair_key,
        case when is_own then size else 0 end as size,
        case when is_own then start_offset + size end as own_end,
        case when is_own then start_offset + size end as block_end,
        case when not is_own then start_offset + size end as earlier_end,
        masked_hash as span_hash
    from blocks
    where is_in_both
    union all
    select
        pair_key,
        shared_size as size,
        shared_end as own_end,
        shared_block_end as block_end,
        earlier_shared_end as earlier_end,
        last_shared_hash as span_hash
    from texts
),

shares as (
    select
        pair_key,
        cast(sum(size) as bigint) as shared_size,
        max(own_end) as shared_end,
        max(block_end) as shared_block_end,
        max(earlier_end) as earlier_shared_end,
        max_by(span_hash, own_end) as last_shared_hash
    from shared_spans
    group by pair_key
),

sets as (
    select
        pair_key,
        bool_and(is_in_both) as is_same_set
    from blocks
    group by pair_key
)

select
    differences.pair_key,
    differences.slight_kind,
    sets.is_same_set,
    differences.path,
    differences.tool_name,
    differences.index_in_path,
    differences.block_offset,
    differences.block_offset + coalesce({{ field_of('changed_values.entry', 3) }}, texts.same_size, 0) as exact_offset,
    split_part(changed_values.entry, ':', 1) as value_kind,
    coalesce({{ field_of('changed_values.entry', 2) }}, texts.first_line) as first_line,
    texts.last_line,
    coalesce(shares.shared_size, 0) as shared_size,
    coalesce(shares.shared_end, 0) as shared_end,
    coalesce(shares.shared_block_end, 0) as shared_block_end,
    coalesce(shares.earlier_shared_end, 0) as earlier_shared_end,
    shares.last_shared_hash
from first_differences as differences
inner join sets on differences.pair_key = sets.pair_key
left join changed_values on differences.pair_key = changed_values.pair_key
left join texts on differences.pair_key = texts.pair_key and differences.position = texts.position
left join shares on differences.pair_key = shares.pair_key
