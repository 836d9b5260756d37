select
    turn_hash,
    min(parent_hash) as parent_hash,
    min(position) as position,
    min(path) as path,
    bool_or(is_reply) as is_reply,
    min(size) as size,
    min(end_offset) as end_offset,
    min(sorted_hash) as sorted_hash,
    min(masked_hash) as masked_hash,
    min(pair_hash) as pair_hash,
    min(seen_at) as seen_at,
    -- Several files may hold a turn. The earliest prompt brought it, and a hash settles ties.
    min_by(last_turn_hash, {{ epoch_ms('seen_at') }} * 1000 + last_turn_hash % 1000) as last_turn_hash
from {{ source('cacheledger', 'prompt_turns') }}
group by turn_hash
