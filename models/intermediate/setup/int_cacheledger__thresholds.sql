select
    max(amount) filter (where threshold = 'horizon_seconds') * 1000 as horizon_ms,
    max(amount) filter (where threshold = 'horizon_seconds') * interval '1' second as horizon,
    max(amount) filter (where threshold = 'merge_seconds') * interval '1' second as merge_reach,
    max(amount) filter (where threshold = 'first_token_seconds') * 1000 as first_token_ms,
    max(amount) filter (where threshold = 'ping_margin_seconds') * 1000 as ping_margin_ms,
    max(amount) filter (where threshold = 'trim_tokens') as trim_tokens,
    max(amount) filter (where threshold = 'heavy_baseline_tokens') as heavy_baseline_tokens,
    max(amount) filter (where threshold = 'advice_days') as advice_days,
    max(amount) filter (where threshold = 'resumed_percent') as resumed_percent,
    max(amount) filter (where threshold = 'resumed_id_percent') as resumed_id_percent,
    max(amount) filter (where threshold = 'stable_size') as stable_size,
    max(amount) filter (where threshold = 'look_back_blocks') as look_back_blocks
from {{ ref('cacheledger__thresholds') }}
