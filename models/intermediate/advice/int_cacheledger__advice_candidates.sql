{{ config(materialized='table') }}

with

savings as (
    select * from {{ ref('int_cacheledger__daily_savings') }}
),

actions as (
    select * from {{ ref('cacheledger__actions') }}
),

reasons as (
    select
        scope_key,
        action,
        reason,
        is_upper_bound,
        evidence,
        null as remedy,
        null as break_kind,
        null as break_at,
        null as break_detail
    from {{ ref('int_cacheledger__count_advice') }}
    union all
    select * from {{ ref('int_cacheledger__break_advice') }}
),

scope_days as (
    select
        scope_key,
        usage_date,
        sum(input_cost_usd) as input_cost_usd,
        sum(request_count) as request_count,
        sum(total_input_tokens) as total_input_tokens
    from {{ ref('int_cacheledger__workload_signs') }}
    group by scope_key, usage_date
),

day_savings as (
    select
        scope_key,
        action,
        reason,
        usage_date,
        sum(savings_usd) as savings_usd
    from savings
    group by scope_key, action, reason, usage_date
),

days as (
    select
        reasons.scope_key,
        reasons.action,
        reasons.reason,
        scope_days.usage_date,
        scope_days.input_cost_usd,
        scope_days.request_count,
        scope_days.total_input_tokens,
        coalesce(day_savings.savings_usd, 0) as savings_usd,
        -- Half the share that makes the action worth taking.
        case
            when day_savings.savings_usd > 0
                and day_savings.savings_usd * 200 >= scope_days.input_cost_usd * actions.least_percent
                then scope_days.usage_date
        end as bad_date
    from reasons
    inner join actions on reasons.action = actions.action
    inner join scope_days on reasons.scope_key = scope_days.scope_key
    left join day_savings
        on reasons.scope_key = day_savings.scope_key
        and reasons.action = day_savings.action
        and reasons.reason = day_savings.reason
        and scope_days.usage_date = day_savings.usage_date
),

spans as (
    select
        *,
        usage_date between min(bad_date) over problem and max(bad_date) over problem as is_during,
        usage_date > max(bad_date) over problem as is_after
    from days
    window problem as (partition by scope_key, action, reason)
),

problems as (
    select
        scope_key,
        action,
        reason,
        sum(savings_usd) as savings_usd,
        sum(input_cost_usd) filter (where is_during or is_after) as cost_since_usd,
        count(bad_date) as bad_days,
        count(*) filter (where is_during) as days_during,
        sum(savings_usd) filter (where is_during) as savings_during_usd,
        sum(input_cost_usd) filter (where is_during) as cost_during_usd,
        sum(total_input_tokens) filter (where is_during) as tokens_during,
        min(usage_date) filter (where is_after) as first_good_date,
        count(*) filter (where is_after) as days_after,
        sum(request_count) filter (where is_after) as calls_after,
        sum(greatest(savings_usd, 0)) filter (where is_after) as savings_after_usd,
        sum(total_input_tokens) filter (where is_after) as tokens_after
    from spans
    group by scope_key, action, reason
    having count(bad_date) > 0
),

-- A problem has stopped once enough later traffic has passed without it. One that came on few days needs more days.
judged as (
    select
        *,
        coalesce(
            days_after * bad_days >= 3 * (days_during - bad_days) + bad_days
            and (bad_days > 1 or days_after >= 3 or savings_during_usd * 2 >= cost_during_usd)
            and (calls_after >= 20 or days_after >= 7 or tokens_after >= tokens_during)
            and {{ ratio('savings_after_usd', 'tokens_after') }}
            < 0.1 * {{ ratio('savings_during_usd', 'tokens_during') }},
            false
        ) as is_fixed,
        cast(cast(savings_during_usd as double) * {{ ratio('tokens_after', 'tokens_during') }} as decimal(18, 4))
            as expected_after_usd
    from problems
)

select
    reasons.*,
    actions.kind,
    actions.summary,
    case when judged.is_fixed then judged.savings_during_usd else judged.savings_usd end as savings_usd,
    case when judged.is_fixed then judged.first_good_date end as fixed_on,
    case when judged.is_fixed then {{ money('judged.expected_after_usd - judged.savings_after_usd') }} end
        as saved_since_usd
from reasons
inner join judged
    on reasons.scope_key = judged.scope_key and reasons.action = judged.action and reasons.reason = judged.reason
inner join actions on reasons.action = actions.action
where
    case
        -- A few days on which an action would have paid a little are chance, and no problem that was fixed.
        when judged.is_fixed
            then judged.savings_during_usd >= 0.01
                and judged.savings_during_usd * 100
                >= judged.cost_during_usd * case when judged.bad_days >= 7 then actions.least_percent else 30 end
        else judged.savings_usd >= 0.01 and judged.savings_usd * 100 >= judged.cost_since_usd * actions.least_percent
    end
