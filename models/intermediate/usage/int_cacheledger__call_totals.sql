{{ config(materialized='incremental', pre_hook='{{ delete_changed_rows() }}') }}

with

calls as (
    select * from {{ ref('int_cacheledger__replayed_calls') }}
),

-- Prompt sizes stay apart wherever any model's price changes with size, for fct_model_comparison.
size_bands as (
    select
        min_prompt_tokens as least_prompt_tokens,
        lead(min_prompt_tokens, 1, 9000000000000000000) over (order by min_prompt_tokens) as end_prompt_tokens
    from {{ ref('int_cacheledger__rates') }}
    group by min_prompt_tokens
),

-- So do cached prefixes, wherever any model's minimum lies.
minimum_bands as (
    select
        minimum_tokens as least_tokens,
        lead(minimum_tokens, 1, 9000000000000000000) over (order by minimum_tokens) as end_tokens
    from (
        select cast(minimum_tokens as bigint) as minimum_tokens from {{ ref('cacheledger__catalog_models') }}
        where minimum_tokens is not null
        union distinct
        select 0
    ) as minimums
),

-- No more is absorbed than the stalest parent had.
absorbed as (
    select coalesce(max(change_id), 0) as change_id from {{ ref('int_cacheledger__spanning_reads') }}
    union all
    select coalesce(max(change_id), 0) from {{ ref('int_cacheledger__resumed_calls') }}
    union all
    select coalesce(max(change_id), 0) from {{ ref('int_cacheledger__first_calls') }}
    union all
    select coalesce(max(change_id), 0) from {{ ref('int_cacheledger__prompt_findings') }}
    union all
    select coalesce(max(change_id), 0) from {{ ref('int_cacheledger__teams') }}
    union all
    select coalesce(max(change_id), 0) from {{ ref('int_cacheledger__rates') }}
    union all
    select coalesce(max(change_id), 0) from {{ ref('int_cacheledger__days') }}
)

select
    {{ hash_key([
        'calls.span', 'calls.usage_date', 'calls.label_set_id', 'calls.client_version', 'calls.priced_by',
        'calls.rate_id', 'calls.waste_reason', 'calls.miss_cause', 'calls.is_miss_a_bound', 'calls.hides_lifetime',
        'calls.states_own_cost', 'size_bands.least_prompt_tokens', 'minimum_bands.least_tokens',
        'calls.is_fingerprinted', 'calls.sign'
    ]) }} as total_key,
    calls.span,
    calls.usage_date,
    calls.label_set_id,
    calls.client_version,
    calls.team,
    calls.cost_basis,
    calls.priced_by,
    calls.rate_id,
    calls.waste_reason,
    calls.miss_cause,
    calls.is_miss_a_bound,
    calls.hides_lifetime,
    calls.states_own_cost,
    size_bands.least_prompt_tokens,
    minimum_bands.least_tokens as least_cacheable_tokens,
    calls.is_fingerprinted,
    calls.sign,
    max(calls.started_at) as started_at,
    count(*) as request_count,
    count(calls.baseline_tokens) as conversation_call_count,
    bool_or(calls.is_estimate) as is_estimate,
    cast(sum(calls.uncached_tokens) as bigint) as uncached_tokens,
    cast(sum(calls.read_tokens) as bigint) as read_tokens,
    cast(sum(calls.write_tokens) as bigint) as write_tokens,
    cast(sum(calls.long_write_tokens) as bigint) as long_write_tokens,
    cast(sum(calls.output_tokens) as bigint) as output_tokens,
    cast(sum(calls.audio_tokens) as bigint) as audio_tokens,
    cast(sum(calls.audio_read_tokens) as bigint) as audio_read_tokens,
    cast(sum(calls.web_search_count) as bigint) as web_search_count,
    sum(calls.reported_cost_usd) as reported_cost_usd,
    cast(sum(calls.read_back_tokens) as bigint) as read_back_tokens,
    cast(sum(calls.wasted_short_tokens) as bigint) as wasted_short_tokens,
    cast(sum(calls.wasted_long_tokens) as bigint) as wasted_long_tokens,
    cast(sum(calls.open_short_tokens) as bigint) as open_short_tokens,
    cast(sum(calls.open_long_tokens) as bigint) as open_long_tokens,
    cast(sum(calls.unknown_short_tokens) as bigint) as unknown_short_tokens,
    cast(sum(calls.unknown_long_tokens) as bigint) as unknown_long_tokens,
    cast(sum(calls.missed_tokens) as bigint) as missed_tokens,
    cast(sum(calls.rebuilt_read) as bigint) as rebuilt_read,
    cast(sum(calls.rebuilt_long) as bigint) as rebuilt_long,
    cast(sum(calls.rebuilt_short) as bigint) as rebuilt_short,
    cast(sum(calls.rebuilt_uncached) as bigint) as rebuilt_uncached,
    cast(sum(calls.baseline_read) as bigint) as baseline_read,
    cast(sum(calls.baseline_long) as bigint) as baseline_long,
    cast(sum(calls.baseline_short) as bigint) as baseline_short,
    cast(sum(calls.baseline_uncached) as bigint) as baseline_uncached,
    cast(sum(calls.trimmed_read) as bigint) as trimmed_read,
    cast(sum(calls.trimmed_long) as bigint) as trimmed_long,
    cast(sum(calls.trimmed_short) as bigint) as trimmed_short,
    cast(sum(calls.trimmed_uncached) as bigint) as trimmed_uncached,
    cast(sum(calls.short_ttl_reads) as bigint) as short_ttl_reads,
    cast(sum(calls.long_ttl_reads) as bigint) as long_ttl_reads,
    cast(sum(calls.keep_alive_reads) as bigint) as keep_alive_reads,
    cast(sum(calls.ping_tokens) as bigint) as ping_tokens,
    cast(sum(calls.achievable_tokens) as bigint) as achievable_tokens,
    cast(sum(calls.cacheable_tokens) as bigint) as cacheable_tokens,
    cast(sum(calls.reads_in_5_minutes) as bigint) as reads_in_5_minutes,
    cast(sum(calls.reads_in_30_minutes) as bigint) as reads_in_30_minutes,
    cast(sum(calls.reads_in_an_hour) as bigint) as reads_in_an_hour,
    cast(sum(calls.resent_tokens) as bigint) as resent_tokens,
    count(*) filter (where calls.resent_tokens > 0) as resent_count,
    count(*) filter (where calls.follows_a_pause) as paused_count,
    count(*) filter (where calls.miss_cause = calls.diagnosed_cause) as diagnosed_count,
    min(calls.diagnosis) filter (where calls.miss_cause = calls.diagnosed_cause) as diagnosis,
    (select min(absorbed.change_id) from absorbed) as change_id
from calls
left join size_bands
    on calls.prompt_tokens >= size_bands.least_prompt_tokens and calls.prompt_tokens < size_bands.end_prompt_tokens
left join minimum_bands
    on calls.cacheable_tokens >= minimum_bands.least_tokens and calls.cacheable_tokens < minimum_bands.end_tokens
where calls.started_at > {{ built_until() }}
group by
    calls.span, calls.usage_date, calls.label_set_id, calls.client_version, calls.team, calls.cost_basis,
    calls.priced_by, calls.rate_id, calls.waste_reason, calls.miss_cause, calls.is_miss_a_bound, calls.hides_lifetime,
    calls.states_own_cost, size_bands.least_prompt_tokens, minimum_bands.least_tokens, calls.is_fingerprinted,
    calls.sign
