select distinct
    section_hash,
    position,
    path,
    index_in_path,
    tool_name,
    start_offset,
    size,
    exact_hash,
    sorted_hash,
    masked_hash,
    volatile_values
from {{ source('cacheledger', 'prompt_blocks') }}
