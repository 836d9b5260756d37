with

parts as (
    select * from {{ ref('int_cacheledger__bill_parts') }}
),

leftovers as (
    select * from {{ ref('int_cacheledger__bill_leftovers') }}
)

-- Bills, shared by usage.
select
    pool_date as charge_date,
    team,
    platform,
    account,
    label_number,
    'billed' as basis,
    kind,
    amount
from {{ ref('int_cacheledger__pool_shares') }}

union all

-- Usage that only the bill shows.
select
    parts.usage_date as charge_date,
    case when parts.model = 'unknown' and leftovers.team = 'unassigned' then 'unallocated' else leftovers.team end
        as team,
    parts.platform,
    parts.account,
    parts.label_number,
    'billed' as basis,
    parts.kind,
    leftovers.amount
from leftovers
inner join parts on leftovers.row_id = parts.row_id
where parts.kind = 'usage'

union all

-- Fees and credits that stay with the team of their row.
select
    usage_date as charge_date,
    team,
    platform,
    account,
    label_number,
    'billed' as basis,
    kind,
    own_amount as amount
from parts
where kind != 'usage' and own_amount != 0

union all

-- Calls that carry the biller's own charge.
select
    report_date as charge_date,
    team,
    platform,
    account,
    label_number,
    'billed' as basis,
    'usage' as kind,
    billed_usd as amount
from {{ ref('int_cacheledger__chargeable_usage') }}
where billed_usd is not null

union all

-- Usage that no bill covers, at our rates.
select
    charge_date,
    team,
    platform,
    account,
    label_number,
    basis,
    'usage' as kind,
    contract_cost_usd as amount
from {{ ref('int_cacheledger__usage_worth') }}
where basis = 'estimate'

union all

select
    usage_month as charge_date,
    team,
    platform,
    account,
    label_number,
    'subscription' as basis,
    'fee' as kind,
    fee_usd as amount
from {{ ref('int_cacheledger__plan_fees') }}
