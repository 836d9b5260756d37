select
    rate_id, platform, model, service_tier, region, is_peak, context_band,
    min_prompt_tokens, max_prompt_tokens, valid_from, valid_to, cost_basis,
    input_rate, read_rate, write_rate, long_write_rate, output_rate,
    audio_input_rate, audio_read_rate, storage_rate, search_rate, source
from {{ ref('int_rates') }}
