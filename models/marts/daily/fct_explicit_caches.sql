select
    {{ daily_keys() }},
    cache_name,
    created_at,
    ended_at,
    is_until_expiry,
    token_count,
    stored_ms / 3600000e0 as stored_hours,
    cast(token_hours as bigint) as token_hours,
    storage_cost_usd,
    read_count,
    read_tokens as cache_read_tokens,
    read_count * 3600000e0 / stored_ms as reads_per_hour,
    break_even_reads_per_hour,
    read_savings_usd,
    read_savings_usd - storage_cost_usd as net_savings_usd,
    idle_storage_usd
from {{ ref('int_cache_storage') }}
