with

-- Our figures are summed to the detail that the day's bill has: first in models, and then in kinds of token.
by_model as (
    select
        *,
        case
            when bool_and(names_model or kind in ('fee', 'credit', 'capacity', 'web_search')) over whole_day
                and bool_and(names_model) over (partition by usage_date, platform, account, kind)
                then model
            else 'all'
        end as billed_model,
        count(amount) over whole_day > 0 and not bool_or(currency != 'USD') over whole_day as is_comparable
    from {{ ref('int_cacheledger__reconciled_sides') }}
    window whole_day as (partition by usage_date, platform, account)
),

by_kind as (
    select
        *,
        case
            when kind not in ('fee', 'credit', 'capacity')
                and bool_or(kind = 'unitemised') over (partition by usage_date, platform, account, billed_model)
                then 'all'
            else kind
        end as token_kind
    from by_model
),

totals as (
    select
        usage_date,
        platform,
        account,
        billed_model as model,
        token_kind,
        currency,
        -- Where we have no rate, our figure is the biller's, and their agreeing would prove nothing.
        case when not bool_and(is_from_bill) then sum(computed_usd) end as computed_usd,
        sum(amount) as billed_amount,
        case when bool_or(is_comparable) then coalesce(sum(amount), 0) end as comparable_usd,
        coalesce(cast(sum(unpriced_tokens) as bigint), 0) as unpriced_tokens,
        -- Bills are rounded to the cent, row by row.
        0.005 * greatest(cast(sum(rounded_row_count) as bigint), 1) as tolerance_usd
    from by_kind
    group by usage_date, platform, account, billed_model, token_kind, currency
)

select
    usage_date,
    platform,
    account,
    model,
    token_kind,
    computed_usd,
    case when currency = 'USD' then coalesce(billed_amount, comparable_usd) end as billed_usd,
    computed_usd - comparable_usd as difference_usd,
    case
        when currency != 'USD' then 'other_currency'
        when comparable_usd is null then 'no_bill'
        when computed_usd is null and unpriced_tokens > 0 then 'unpriced'
        when computed_usd is null then 'bill_only'
        when abs(computed_usd - comparable_usd) <= tolerance_usd then 'matches'
        else 'differs'
    end as status,
    billed_amount,
    currency,
    unpriced_tokens
from totals
