with

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

calls as (
    select
        calls.*,
        case
            when labels.is_rollup then null
            when calls.prompt_tokens > 500000 then 500000
            when calls.prompt_tokens > 200000 then 200000
            when calls.prompt_tokens > 100000 then 100000
            when calls.prompt_tokens > 50000 then 50000
            else 0
        end as above_tokens
    from {{ ref('int_cacheledger__priced_calls') }} as calls
    inner join labels on calls.label_set_id = labels.label_set_id
)

select
    above_tokens,
    usage_date,
    label_set_id,
    client_version,
    team,
    cost_basis,
    priced_by,
    rate_id,
    bool_or(is_estimate) as is_estimate,
    count(*) as request_count,
    cast(sum(uncached_tokens) as bigint) as uncached_tokens,
    cast(sum(read_tokens) as bigint) as read_tokens,
    cast(sum(write_tokens) as bigint) as write_tokens,
    cast(sum(long_write_tokens) as bigint) as long_write_tokens,
    cast(sum(output_tokens) as bigint) as output_tokens,
    cast(sum(audio_tokens) as bigint) as audio_tokens,
    cast(sum(audio_read_tokens) as bigint) as audio_read_tokens,
    cast(sum(web_search_count) as bigint) as web_search_count,
    cast(sum(read_back_tokens) as bigint) as read_back_tokens,
    cast(sum(wasted_short_tokens) as bigint) as wasted_short_tokens,
    cast(sum(wasted_long_tokens) as bigint) as wasted_long_tokens,
    cast(sum(open_short_tokens) as bigint) as open_short_tokens,
    cast(sum(open_long_tokens) as bigint) as open_long_tokens,
    cast(sum(unknown_short_tokens) as bigint) as unknown_short_tokens,
    cast(sum(unknown_long_tokens) as bigint) as unknown_long_tokens,
    sum(reported_cost_usd) as reported_cost_usd
from calls
group by above_tokens, usage_date, label_set_id, client_version, team, cost_basis, priced_by, rate_id
