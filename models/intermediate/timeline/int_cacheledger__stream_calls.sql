with

long_writes as (
    select * from {{ ref('int_cacheledger__long_writes') }}
),

calls as (
    select * from {{ ref('int_cacheledger__calls') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

timed as (
    select
        calls.*,
        {{ epoch_ms('calls.started_at') }} as at_ms,
        {{ epoch_ms('calls.ended_at') }} as ended_ms,
        long_writes.call_id is not null as is_lifetime_inferred
    from calls
    left join long_writes on calls.call_id = long_writes.call_id
)

select
    timed.call_id,
    timed.label_set_id,
    timed.request_id,
    timed.iteration,
    timed.started_at,
    timed.at_ms,
    timed.conversation_id,
    timed.follows,
    timed.client_version,
    timed.effort,
    timed.diagnosis,
    timed.explicit_cache,
    timed.prompt_hash,
    timed.called_tools,
    timed.tags,
    timed.uncached_tokens,
    timed.read_tokens,
    timed.write_tokens,
    case when timed.is_lifetime_inferred then timed.write_tokens else timed.long_write_tokens end as long_write_tokens,
    timed.is_lifetime_inferred,
    timed.output_tokens,
    timed.audio_tokens,
    timed.audio_read_tokens,
    timed.web_search_count,
    timed.reported_cost_usd,
    labels.service_tier in ('fast', 'priority', 'ultrafast') as is_fast,
    labels.cache_key,
    case
        when not labels.has_timeline then {{ hash_key(['timed.call_id']) }}
        when timed.conversation_id is null then labels.sender_key
        else {{ hash_key(['timed.conversation_id', 'labels.workspace_key']) }}
    end as stream_key,
    -- How long it takes for this call's write to become readable.
    least(
        coalesce(nullif(timed.ended_ms - timed.at_ms, 0), 3600000), (select thresholds.first_token_ms from thresholds)
    ) as warm_up_ms,
    -- What the next call can read. An automatic cache, or none, shows no end, so it is the whole prompt.
    case
        when timed.write_tokens > 0 or (timed.read_tokens > 0 and (labels.bills_writes or labels.needs_opt_in))
            then timed.read_tokens + timed.write_tokens
        else timed.uncached_tokens + timed.read_tokens
    end as end_tokens,
    case
        when timed.write_tokens = 0 then null
        when timed.write_tokens = timed.long_write_tokens or timed.is_lifetime_inferred then labels.long_ttl_ms
        else labels.short_ttl_ms
    end as ttl_ms
from timed
inner join labels on timed.label_set_id = labels.label_set_id
