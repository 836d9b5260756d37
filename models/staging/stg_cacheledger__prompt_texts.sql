select
    masked_hash,
    min(pieces) as pieces
from {{ source('cacheledger', 'prompt_texts') }}
group by masked_hash
