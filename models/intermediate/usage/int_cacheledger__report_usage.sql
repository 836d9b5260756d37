with

lines as (
    select * from {{ ref('int_cacheledger__report_tokens') }}
),

-- A bill whose tokens cannot be worked out leaves every count unknown.
counts as (
    select
        *,
        case when kind = 'uncached_input' or tokens is null then tokens else 0 end as uncached_tokens,
        case when kind = 'cache_read' or tokens is null then tokens else 0 end as read_tokens,
        case when kind like 'cache_write%' or tokens is null then tokens else 0 end as write_tokens,
        case when kind = 'cache_write_long' or tokens is null then tokens else 0 end as long_write_tokens,
        case when kind = 'output' or tokens is null then tokens else 0 end as output_tokens,
        case when kind = 'audio' or tokens is null then tokens else 0 end as audio_tokens,
        case when kind = 'audio_read' or tokens is null then tokens else 0 end as audio_read_tokens,
        case when kind = 'web_search' or tokens is null then tokens else 0 end as web_search_count,
        case when kind = 'request' then tokens end as request_count,
        coalesce(left_amount, 0) as reported_cost_usd
    from lines
),

priced as (
    select
        *,
        {{ cost_parts() }},
        case when kind != 'unitemised' then 0 end as other_kinds_usd
    from counts
)

select
    line_id,
    label_set_id,
    usage_date,
    report_date,
    team,
    priced_by,
    rate_id,
    hides_reads,
    hides_writes,
    hides_lifetime,
    case
        when is_on_plan then 'subscription'
        when is_bill or priced_by = 'reported' then 'reported'
        else coalesce(rate_basis, 'list')
    end as cost_basis,
    case when is_bill then 'bill' when is_remainder then 'remainder' else 'report' end as origin,
    case when not is_on_plan then account end as report_account,
    case
        when is_bill then not (has_stated_tokens or (sku is not null and (is_not_for_tokens or kind = 'unitemised')))
        else priced_by = 'rates'
            and (is_rate_uncertain or is_rate_assumed or hides_reads or hides_writes or hides_lifetime)
    end as is_estimate,
    price_factor,
    request_count,
    uncached_tokens,
    read_tokens,
    write_tokens,
    long_write_tokens,
    output_tokens,
    audio_tokens,
    audio_read_tokens,
    web_search_count,
    -- Totals cannot show that a write was read, only that some were not.
    0 * tokens as read_back_tokens,
    case when kind = 'cache_write_short' and is_closed then unread_tokens else 0 end as wasted_short_tokens,
    case when kind = 'cache_write_long' and is_closed then unread_tokens else 0 end as wasted_long_tokens,
    case when kind = 'cache_write_short' and not is_closed then unread_tokens else 0 end as open_short_tokens,
    case when kind = 'cache_write_long' and not is_closed then unread_tokens else 0 end as open_long_tokens,
    case when kind = 'cache_write_short' or tokens is null then tokens - unread_tokens else 0 end
        as unknown_short_tokens,
    case when kind = 'cache_write_long' or tokens is null then tokens - unread_tokens else 0 end
        as unknown_long_tokens,
    -- A bill's own dollars stand, whatever our rates make of its tokens.
    case when not is_bill then uncached_cost_usd when kind = 'uncached_input' then left_amount else other_kinds_usd end
        as uncached_cost_usd,
    case when not is_bill then read_cost_usd when kind = 'cache_read' then left_amount else other_kinds_usd end
        as read_cost_usd,
    case
        when not is_bill then short_write_cost_usd when kind = 'cache_write_short' then left_amount else other_kinds_usd
    end as short_write_cost_usd,
    case
        when not is_bill then long_write_cost_usd when kind = 'cache_write_long' then left_amount else other_kinds_usd
    end as long_write_cost_usd,
    case when not is_bill then output_cost_usd when kind = 'output' then left_amount else other_kinds_usd end
        as output_cost_usd,
    case when not is_bill then tool_cost_usd when kind = 'web_search' then left_amount else other_kinds_usd end
        as tool_cost_usd,
    case
        when not is_bill then unitemised_cost_usd
        when kind in ('unitemised', 'fee', 'capacity', 'credit') then left_amount
        else 0
    end as unitemised_cost_usd,
    case when is_bill and kind = 'storage' then left_amount else storage_cost_usd end as storage_cost_usd,
    read_savings_usd,
    write_premium_usd,
    {{ cost('uncached_tokens', 'input_rate - read_rate') }} as cacheable_savings_usd,
    -- What the bill itself gives as the list price, where it does, and for whatever has no rate by the token.
    case
        when not is_bill then null
        when list_amount is not null and not is_remainder then list_amount
        when kind = 'credit' then 0
        when is_not_for_tokens then left_amount
    end as stated_list_usd
from priced
