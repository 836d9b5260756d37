{% set workload = 'team, platform, model, cost_basis, workload' %}

with worthwhile as (
    select
        candidates.*,
        actions.kind,
        actions.summary,
        row_number() over (
            partition by {{ workload }}, actions.kind
            order by candidates.savings_usd desc, candidates.action asc
        ) as rank_in_kind
    from {{ ref('int_advice_candidates') }} as candidates
    inner join {{ ref('actions') }} as actions on candidates.action = actions.action
    where candidates.savings_usd >= 0.01
        and candidates.savings_usd * 100 >= candidates.input_cost_usd * actions.least_percent
),

-- A workload has one caching policy. Cheaper writes and fewer writes save on the same tokens, so when a
-- policy offers the first, it and the sure repairs are alternatives, and the better side stays.
rivals as (
    select
        *,
        sum(case when kind = 'repair' and not is_upper_bound then savings_usd else 0 end) over rivals as repairs_usd,
        sum(case when action in ('use_short_ttl', 'disable_caching') then savings_usd else 0 end) over rivals
            as cheaper_writes_usd
    from worthwhile
    where kind != 'policy' or rank_in_kind = 1
    window rivals as (partition by {{ workload }})
),

chosen as (
    select * from rivals
    where
        case
            when action in ('use_short_ttl', 'disable_caching') then cheaper_writes_usd > repairs_usd
            when kind = 'repair' and not is_upper_bound then repairs_usd >= cheaper_writes_usd
            else true
        end
),

-- The most particular remedy: for the agent, else for the model's maker, else for anyone.
remedies as (
    select
        chosen.*,
        remedies.remedy,
        row_number() over (
            partition by {{ workload }}, chosen.action
            order by case remedies.applies_to when chosen.agent then 1 when chosen.provider then 2 else 3 end
        ) as preference
    from chosen
    inner join {{ ref('action_remedies') }} as remedies
        on chosen.action = remedies.action and remedies.applies_to in (chosen.agent, chosen.provider, 'any')
)

select
    row_number() over (order by savings_usd desc, {{ workload }}, action) as rank,
    {{ workload }},
    provider,
    action,
    savings_usd,
    is_upper_bound,
    case when is_upper_bound then {{ money(0) }} else savings_usd end as sure_savings_usd,
    input_cost_usd,
    period_start,
    period_end,
    summary,
    evidence,
    remedy
from remedies
where preference = 1
