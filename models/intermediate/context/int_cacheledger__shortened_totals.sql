with

shortened as (
    select * from {{ ref('int_cacheledger__earlier_compactions') }}
    union all
    select * from {{ ref('int_cacheledger__fresh_starts') }}
),

-- A prompt holds what is kept, then what is dropped, then the latest turns. Each part is priced as it was billed.
calls as (
    select
        calls.*,
        shortened.estimate,
        shortened.was_cached,
        shortened.summary_count,
        shortened.summary_count * shortened.summary_tokens as summary_tokens,
        shortened.summary_count * shortened.summarised_tokens as summarised_tokens,
        {{ prefix_parts('whole', 'shortened.kept_tokens + shortened.dropped_tokens') }},
        {{ prefix_parts('kept', 'shortened.kept_tokens') }}
    from {{ ref('int_cacheledger__priced_calls') }} as calls
    inner join shortened on calls.call_id = shortened.call_id
    where calls.priced_by = 'rates' and calls.read_rate is not null and calls.output_rate is not null
)

select
    estimate,
    conversation_id,
    usage_date,
    label_set_id,
    client_version,
    team,
    cost_basis,
    priced_by,
    rate_id,
    count(*) as request_count,
    cast(sum(summary_count) as bigint) as summary_count,
    cast(sum(whole_read - kept_read) as bigint) as dropped_read,
    cast(sum(whole_long - kept_long) as bigint) as dropped_long,
    cast(sum(whole_short - kept_short) as bigint) as dropped_short,
    cast(sum(whole_uncached - kept_uncached) as bigint) as dropped_uncached,
    cast(sum(summary_tokens) as bigint) as summary_tokens,
    cast(sum(case when was_cached then summarised_tokens else 0 end) as bigint) as summarised_read,
    cast(sum(case when was_cached then 0 else summarised_tokens end) as bigint) as summarised_uncached,
    -- After a summary, the part of what is kept that was really read must be written again.
    cast(sum(case when long_write_tokens > 0 then summary_count * kept_read else 0 end) as bigint) as rewritten_long,
    cast(sum(case when long_write_tokens > 0 then 0 else summary_count * kept_read end) as bigint) as rewritten_short
from calls
group by estimate, conversation_id, usage_date, label_set_id, client_version, team, cost_basis, priced_by, rate_id
