{% set day = 'usage_date, platform, account' %}

with computed as (
    select
        usage.report_date as usage_date,
        usage.platform,
        coalesce(usage.report_account, contexts.account) as account,
        usage.model,
        kinds.kind,
        {{ by_kind('cost') }} as computed_usd,
        usage.cost_basis = 'reported' and usage.billed_usd is not null as is_from_bill,
        case when kinds.kind = 'unitemised' then usage.unpriced_tokens else 0 end as unpriced_tokens
    from {{ ref('int_usage') }} as usage
    inner join {{ ref('int_contexts') }} as contexts on usage.context_id = contexts.context_id
    {{ cross_join_kinds() }}
    where usage.origin != 'bill' and (usage.report_account is not null or usage.billed_usd is not null)
),

sides as (
    select
        {{ listed([day, 'model', 'kind', 'names_model', 'currency', 'amount']) }},
        cast(null as bigint) as unpriced_tokens,
        {{ money('null') }} as computed_usd,
        cast(null as boolean) as is_from_bill
    from {{ ref('int_bills') }}
    union all
    select
        {{ listed([day, 'model', 'kind']) }},
        true as names_model,
        'USD' as currency,
        null as amount,
        {{ listed(['unpriced_tokens', 'computed_usd', 'is_from_bill']) }}
    from computed
    where (computed_usd != 0 or unpriced_tokens > 0)
        and exists (
            select 1 from {{ ref('int_bills') }} as bills
            where bills.platform = computed.platform and bills.account = computed.account
        )
),

-- Our figures are summed to the detail that the day's bill has.
models as (
    select
        *,
        case
            when bool_and(names_model or kind in ('fee', 'credit', 'web_search')) over (partition by {{ day }})
                and bool_and(names_model) over (partition by {{ day }}, kind)
                then model
            else 'all'
        end as model_cell
    from sides
),

cells as (
    select
        *,
        case
            when kind not in ('fee', 'credit')
                and bool_or(kind = 'unitemised') over (partition by {{ day }}, model_cell)
                then 'all'
            else kind
        end as token_kind,
        count(amount) over (partition by {{ day }}) > 0 as is_day_billed,
        bool_or(currency != 'USD') over (partition by {{ day }}) as has_other_currency
    from models
),

totals as (
    select
        {{ day }},
        model_cell as model,
        token_kind,
        currency,
        -- Where we have no rate, our figure is the biller's, and their agreeing would prove nothing.
        case when not bool_and(is_from_bill) then sum(computed_usd) end as computed_usd,
        sum(amount) as billed_amount,
        coalesce({{ total('unpriced_tokens') }}, 0) as unpriced_tokens,
        count(*) filter (where amount = round(amount, 2)) as rounded_row_count,
        bool_or(is_day_billed and not has_other_currency) as is_comparable
    from cells
    group by {{ day }}, model_cell, token_kind, currency
),

compared as (
    select
        *,
        case when is_comparable then coalesce(billed_amount, 0) end as billed_usd
    from totals
)

select
    {{ day }},
    model,
    token_kind,
    computed_usd,
    case when currency = 'USD' then coalesce(billed_amount, billed_usd) end as billed_usd,
    computed_usd - billed_usd as difference_usd,
    case
        when currency != 'USD' then 'other_currency'
        when billed_usd is null then 'no_bill'
        when computed_usd is null then case when unpriced_tokens > 0 then 'unpriced' else 'bill_only' end
        when abs(computed_usd - billed_usd) <= {{ rounding_usd('greatest(rounded_row_count, 1)') }} then 'matches'
        else 'differs'
    end as status,
    billed_amount,
    currency,
    unpriced_tokens
from compared
