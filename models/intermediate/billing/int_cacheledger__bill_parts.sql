{{ config(materialized='table') }}

with

labels as (
    select * from {{ ref('int_cacheledger__charge_labels') }}
),

leftovers as (
    select
        row_id,
        sum(amount) as amount
    from {{ ref('int_cacheledger__bill_leftovers') }}
    where not is_overhead
    group by row_id
),

bills as (
    select
        bills.row_id,
        bills.usage_date,
        bills.platform,
        bills.account,
        bills.api_key,
        bills.model,
        bills.names_model,
        bills.team,
        bills.kind,
        bills.is_overhead,
        bills.amount,
        labels.label_number,
        labels.workspace,
        coalesce(leftovers.amount, 0) as left_amount,
        coalesce(sum(leftovers.amount) over same_buyer, 0) as left_for_usage,
        sum(case when not bills.is_overhead then bills.amount else 0 end) over same_buyer as billed_for_usage
    from {{ ref('int_cacheledger__bills') }} as bills
    inner join labels on bills.label_set_id = labels.label_set_id and labels.version_key = ''
    left join leftovers on bills.row_id = leftovers.row_id
    where bills.currency = 'USD' and not bills.is_for_call
    window same_buyer as (
        partition by
            bills.usage_date, bills.platform, bills.account, labels.workspace, labels.api_key, labels.project,
            bills.team, bills.model
    )
),

-- A discount on a line of its own goes wherever the usage that earned it goes.
described as (
    select
        *,
        kind = 'credit' and names_model and billed_for_usage > 0 as is_discount
    from bills
)

select
    row_id,
    usage_date,
    platform,
    account,
    api_key,
    label_number,
    team,
    model,
    case when kind = 'capacity' then 'fee' when is_overhead then kind else 'usage' end as kind,
    case
        when kind = 'capacity' then 'capacity ' || coalesce(workspace, '')
        when is_overhead and not is_discount then 'month'
        when kind = 'web_search' then 'searches'
        when names_model then model
        else 'day'
    end as pool,
    is_overhead and not is_discount as is_monthly,
    amount,
    case
        when not is_overhead then left_amount
        when is_discount then {{ part_of('amount', 'left_for_usage', 'billed_for_usage', 'decimal(38, 14)') }}
        -- A fee on a team's own key or workspace is that team's alone.
        when kind != 'capacity' and team != 'unassigned' then amount
        else 0
    end as own_amount
from described
