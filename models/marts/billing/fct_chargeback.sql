with bills as (
    select *, kind in ('fee', 'credit') as is_overhead from {{ ref('int_bills') }} where currency = 'USD'
),

usage as (
    select
        usage.*,
        contexts.plan_source,
        exists (
            select 1 from bills
            where not bills.is_overhead and not bills.is_for_call and bills.usage_date = usage.report_date
                and bills.platform = usage.platform and bills.account = usage.report_account
        ) as is_on_bill
    from {{ ref('int_usage') }} as usage
    inner join {{ ref('int_contexts') }} as contexts on usage.context_id = contexts.context_id
),

-- A pool is billed dollars that one set of weights shares out: a model's day, a whole day, or a month's fees.
pools as (
    select
        case when is_overhead then {{ month_of('usage_date') }} else usage_date end as pool_date,
        platform,
        account,
        case when is_overhead then 'month' when names_model then 'model' else 'day' end as reach,
        case when names_model and not is_overhead then model else '' end as model,
        case when is_overhead then kind else 'usage' end as kind,
        sum(amount) as amount
    from bills
    where not is_for_call and not (is_overhead and team != 'unassigned')
    group by 1, 2, 3, 4, 5, 6
),

weights as (
    {% for reach, date, model in [
        ('model', 'report_date', 'model'), ('day', 'report_date', "''"), ('month', month_of('report_date'), "''")
    ] %}
        {{ 'union all' if not loop.first }}
        select
            {{ date }} as pool_date, platform, report_account as account, '{{ reach }}' as reach, {{ model }} as model,
            team, sum(cost_usd) as weight
        from usage
        -- A bill's line that names no model is no evidence of who used one.
        where is_on_bill and cost_usd > 0 and not (origin = 'bill' and model = 'unknown' and team = 'unassigned')
        group by 1, 2, 3, 4, 5, 6
    {% endfor %}
),

{% set pool = 'pools.pool_date, pools.platform, pools.account, pools.reach, pools.model, pools.kind' %}
charges as (
    select
        pools.pool_date as charge_date,
        coalesce(weights.team, 'unallocated') as team,
        pools.platform,
        'billed' as basis,
        pools.kind,
        {{ share('pools.amount', 'coalesce(weights.weight, 1)', pool, 'weights.team') }} as amount,
        0 as unpriced_tokens
    from pools
    left join weights
        on pools.pool_date = weights.pool_date and pools.platform = weights.platform and pools.account = weights.account
        and pools.reach = weights.reach and pools.model = weights.model
    union all
    select usage_date, team, platform, 'billed', case when is_overhead then kind else 'usage' end, amount, 0
    from bills
    where is_for_call or (is_overhead and team != 'unassigned')
    union all
    select usage_date, team, platform, 'estimate', 'usage', cost_usd, unpriced_tokens
    from usage
    where not is_on_bill and billed_usd is null and cost_basis != 'subscription' and origin != 'bill'
    union all
    select usage_month, team, platform, 'subscription', 'fee', fee_usd, 0 from {{ ref('int_plan_fees') }}
)

select
    {{ month_of('charge_date') }} as usage_month,
    team,
    platform,
    basis,
    {% for kind, column in {'usage': 'usage_usd', 'fee': 'fees_usd', 'credit': 'credits_usd'}.items() %}
        sum(case when kind = '{{ kind }}' then amount else 0 end) as {{ column }},
    {% endfor %}
    sum(amount) as charge_usd,
    {{ total('unpriced_tokens') }} as unpriced_tokens
from charges
group by 1, 2, 3, 4
