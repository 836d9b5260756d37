-- Many calls differ in the same way, so each pair of sections is compared once.
{{ config(materialized='table') }}

with

pairs as (
    select * from {{ ref('int_cacheledger__prompt_pairs') }}
),

blocks as (
    select * from {{ ref('stg_cacheledger__prompt_blocks') }}
),

sections as (
    select tools_hash as section_hash, earlier_tools_hash as earlier_hash from pairs  -- noqa: LT09
    union distinct
    select system_hash, earlier_system_hash from pairs  -- noqa: LT09
    union distinct
    select settings_hash, earlier_settings_hash from pairs  -- noqa: LT09
    union distinct
    select opening_hash, earlier_opening_hash from pairs  -- noqa: LT09
),

sides as (
    select
        {{ hash_key(['sections.section_hash', 'sections.earlier_hash']) }} as pair_key,
        ways.is_own,
        case when ways.is_own then sections.section_hash else sections.earlier_hash end as section_hash
    from sections
    cross join (values (true), (false)) as ways (is_own)
    where sections.section_hash != sections.earlier_hash
)

select
    sides.pair_key,
    sides.is_own,
    blocks.position,
    blocks.path,
    blocks.index_in_path,
    blocks.tool_name,
    blocks.start_offset,
    blocks.size,
    blocks.exact_hash,
    blocks.sorted_hash,
    blocks.masked_hash,
    blocks.volatile_values,
    min(sides.is_own) over same_block != max(sides.is_own) over same_block as is_in_both
from sides
inner join blocks on sides.section_hash = blocks.section_hash
window same_block as (partition by sides.pair_key, blocks.masked_hash, blocks.tool_name)
