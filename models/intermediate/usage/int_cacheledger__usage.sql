{{ config(materialized='table') }}

with

parts as (
    select * from {{ ref('int_cacheledger__usage_parts') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

rates as (
    select * from {{ ref('int_cacheledger__rates') }}
),

joined as (
    select
        parts.*,
        labels.provider,
        labels.platform,
        labels.model,
        labels.hides_reads,
        labels.hides_writes,
        {{ scaled('rates.input_rate') }} as input_rate,
        {{ scaled('rates.write_rate') }} as write_rate,
        {{ scaled('rates.long_write_rate') }} as long_write_rate,
        rates.list_input_rate,
        rates.list_read_rate,
        rates.list_write_rate,
        rates.list_long_write_rate,
        rates.list_output_rate,
        rates.list_audio_input_rate,
        rates.list_audio_read_rate,
        rates.list_search_rate
    from parts
    inner join labels on parts.label_set_id = labels.label_set_id
    left join rates on parts.rate_id = rates.rate_id
)

select
    origin,
    part_key,
    label_set_id,
    usage_date,
    report_date,
    report_account,
    team,
    provider,
    platform,
    model,
    cost_basis,
    client_version,
    is_estimate,
    price_factor,
    hides_lifetime,
    has_unpriced_fee,
    waste_reason,
    miss_cause,
    is_miss_a_bound,
    request_count,
    uncached_tokens as uncached_input_tokens,
    output_tokens,
    missed_tokens,
    achievable_tokens,
    {{ usage_measures() }},
    {{ ledger_measures() }},
    case when origin = 'storage' then stated_list_usd else coalesce(stated_list_usd, {{ whole_cost('list_') }}) end
        as list_cost_usd,
    uncached_cost_usd,
    read_cost_usd,
    short_write_cost_usd,
    long_write_cost_usd,
    output_cost_usd,
    tool_cost_usd,
    unitemised_cost_usd,
    storage_cost_usd,
    idle_storage_usd,
    read_savings_usd,
    write_premium_usd,
    billed_usd,
    stated_cost_usd,
    rebuild_cost_usd,
    cacheable_savings_usd,
    short_ttl_cost_usd,
    long_ttl_cost_usd,
    keep_alive_cost_usd
from joined
