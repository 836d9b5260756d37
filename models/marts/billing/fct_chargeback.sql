{% set day = 'report_date, platform, account' %}

with bills as (
    select
        *,
        usage_date as report_date,
        kind in ('fee', 'credit') as is_overhead
    from {{ ref('int_bills') }}
    where currency = 'USD'
),

usage as (
    select
        usage.*,
        usage.report_account as account,
        contexts.api_key,
        usage.origin != 'calls' or coalesce(coverage.shares_key, false) as has_providers_key
    from {{ ref('int_usage') }} as usage
    inner join {{ ref('int_contexts') }} as contexts on usage.context_id = contexts.context_id
    left join {{ ref('int_coverage') }} as coverage on usage.context_id = coverage.context_id
),

sides as (
    select {{ listed([day, key_form('api_key') ~ ' as key_form', 'true as has_providers_key', 'true as is_bill']) }}
    from bills
    where not (is_overhead or is_for_call)
    union all
    select {{ listed([day, key_form('api_key'), 'has_providers_key', 'false']) }} from usage
    where origin != 'bill'
),

-- Where the bill and all the usage name keys in one form, each key's bill goes to that key's usage.
billed_days as (
    select
        {{ day }},
        bool_and(has_providers_key) and min(key_form) = max(key_form) and min(key_form) != 'none' as is_by_key
    from sides
    group by 1, 2, 3
    having bool_or(is_bill)
),

-- noqa: disable=RF02
-- A pool is billed dollars that one set of weights shares out: a model's day, a day's searches, a whole day, or a
-- month's fees.
pools as (
    select
        case when is_overhead then {{ month_of('report_date') }} else report_date end as pool_date,
        platform,
        account,
        case when is_by_key and not is_overhead then api_key else '' end as api_key,
        case
            when is_overhead then 'month'
            when kind = 'web_search' then 'searches'
            when names_model then model
            else 'day'
        end as reach,
        case when is_overhead then kind else 'usage' end as kind,
        team,
        sum(amount) as amount
    from bills
    left join billed_days using ({{ day }})
    where not is_for_call and not (is_overhead and team != 'unassigned')
    group by 1, 2, 3, 4, 5, 6, 7
),

matched as (
    select
        {{ listed([day, 'usage_date', 'team', 'model', 'origin', 'cost_basis']) }},
        origin = 'bill' and model = 'unknown' as is_unexplained,
        {{ listed(['cost_usd', 'tool_cost_usd', 'billed_usd', 'unpriced_tokens']) }},
        case when is_by_key then api_key else '' end as api_key,
        is_by_key is not null as is_day_billed
    from usage
    left join billed_days using ({{ day }})
),

weights as (
    {% for reach, date, key, weight in [
        ('model', 'report_date', 'api_key', 'cost_usd - coalesce(tool_cost_usd, 0)'),
        ("'searches'", 'report_date', 'api_key', 'tool_cost_usd'),
        ("'day'", 'report_date', 'api_key', 'cost_usd'),
        ("'month'", month_of('report_date'), "''", 'case when not is_unexplained then cost_usd end')
    ] %}
        {{ 'union all' if not loop.first }}
        select
            {{ date }} as pool_date,
            platform,
            account,
            {{ key }} as api_key,
            {{ reach }} as reach,
            case when is_unexplained and team = 'unassigned' then 'unallocated' else team end as team,
            sum(greatest(coalesce({{ weight }}, 0), 0)) as cost_usd,
            {{ total('unpriced_tokens') }} as unpriced_tokens
        from matched
        where is_day_billed
        group by 1, 2, 3, 4, 5, 6
    {% endfor %}
),

{% set pool = listed(['pool_date', 'platform', 'account', 'api_key', 'reach']) %}
shares as (
    select
        {{ listed([pool, 'team as usage_team']) }},
        -- Usage with no rate is weighed in tokens.
        case when sum(cost_usd) over (partition by {{ pool }}) > 0 then cost_usd else unpriced_tokens end as weight
    from weights
),

charges as (
    select
        pool_date as charge_date,
        coalesce(nullif(usage_team, 'unassigned'), nullif(team, 'unassigned'), usage_team, 'unallocated') as team,
        platform,
        'billed' as basis,
        kind,
        {{ share('amount', 'coalesce(weight, 1)', pool ~ ', kind, pools.team', 'usage_team') }} as amount,
        0 as unpriced_tokens
    from pools
    left join (select * from shares where weight > 0) as shares using ({{ pool }})  -- noqa: ST05,LT14
    -- noqa: disable=LT09
    union all
    select usage_date, team, platform, 'billed', case when is_overhead then kind else 'usage' end, amount, 0
    from bills
    where is_for_call or (is_overhead and team != 'unassigned')
    union all
    select usage_date, team, platform, 'estimate', 'usage', cost_usd, unpriced_tokens
    from matched
    where billed_usd is null and cost_basis != 'subscription' and origin != 'bill'
        and not exists (
            select 1 from pools
            where pools.kind = 'usage' and pools.pool_date = matched.report_date
                and {{ equal_on(['platform', 'account', 'api_key'], 'pools', 'matched') }}
        )
    union all
    select usage_month, team, platform, 'subscription', 'fee', fee_usd, 0 from {{ ref('int_plan_fees') }}
)
-- noqa: enable=LT09,RF02

select
    {{ month_of('charge_date') }} as usage_month,
    {{ listed(['team', 'platform', 'basis']) }},
    {% for kind, column in {'usage': 'usage_usd', 'fee': 'fees_usd', 'credit': 'credits_usd'}.items() %}
        sum(case when kind = '{{ kind }}' then amount else 0 end) as {{ column }},
    {% endfor %}
    sum(amount) as charge_usd,
    {{ total('unpriced_tokens') }} as unpriced_tokens
from charges
group by 1, 2, 3, 4
