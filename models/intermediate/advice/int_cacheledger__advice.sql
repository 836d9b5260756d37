{{ config(materialized='table') }}

with

candidates as (
    select * from {{ ref('int_cacheledger__advice_candidates') }}
),

scopes as (
    select * from {{ ref('int_cacheledger__advice_scopes') }}
),

remedies as (
    select * from {{ ref('cacheledger__action_remedies') }}
),

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

-- An action that this agent or provider does not offer has no remedy, and is not advised.
offered as (
    select
        candidates.*,
        remedies.remedy as usual_remedy,
        candidates.reason in ('changes', 'never_read') and 2 * scopes.guessed_changed_count > scopes.changed_count
            as may_be_unrelated,
        row_number() over (
            partition by candidates.scope_key, candidates.action
            order by
                candidates.fixed_on is null desc, candidates.is_upper_bound asc, candidates.reason = 'breaks' desc,
                candidates.savings_usd desc, candidates.reason asc, remedies.applies_to = scopes.dialect desc
        ) as rank_in_action
    from candidates
    inner join scopes on candidates.scope_key = scopes.scope_key
    inner join remedies
        on candidates.action = remedies.action
        and remedies.applies_to in (scopes.dialect, case when scopes.agent is null then 'any' else 'any_agent' end)
),

ranked as (
    select
        *,
        row_number() over (
            partition by scope_key, kind, fixed_on is null order by savings_usd desc, action asc
        ) as rank_in_kind
    from offered
    where rank_in_action = 1
),

-- A scope has one caching policy. Cheaper writes and fewer writes save on the same tokens, so when a policy offers
-- the first, it and the repairs are alternatives, and the better side stays.
rivals as (
    select
        *,
        sum(case when kind = 'repair' and not is_upper_bound then savings_usd else 0 end) over same_scope
            as sure_repairs_usd,
        max(case when kind = 'repair' and not may_be_unrelated then savings_usd else 0 end) over same_scope
            as best_repair_usd,
        max(case when kind = 'repair' then savings_usd else 0 end) over same_scope as best_guess_usd,
        sum(case when action in ('use_short_ttl', 'disable_caching') then savings_usd else 0 end) over same_scope
            as cheaper_writes_usd
    from ranked
    where kind != 'policy' or rank_in_kind = 1
    window same_scope as (partition by scope_key, fixed_on is null)
),

winners as (
    select * from rivals
    where
        case
            when action in ('use_short_ttl', 'disable_caching')
                then cheaper_writes_usd > greatest(sure_repairs_usd, best_repair_usd)
            when kind = 'repair' and not is_upper_bound then sure_repairs_usd >= cheaper_writes_usd
            else true
        end
),

chosen as (
    select
        winners.*,
        case
            when winners.remedy is null or scopes.agent is not null then winners.usual_remedy
            when winners.action = 'stabilize_prefix' then winners.remedy
            else winners.remedy || ' ' || markers.remedy
        end || case
            when winners.is_upper_bound and winners.break_kind is null and winners.kind != 'other'
                then coalesce(' ' || checks.remedy, '')
            when winners.action in ('use_short_ttl', 'disable_caching') and winners.best_guess_usd > winners.savings_usd
                then ' Do this only if the prompts have no text in common that you can keep stable.'
            else ''
        end as whole_remedy,
        {{ with_commas('scopes.minimum_tokens') }} as minimum,
        cast(coalesce(scopes.most_pings, 0) as varchar) as pings,
        {{ with_commas(quotient('coalesce(scopes.short_ttl_ms, 0) - thresholds.ping_margin_ms', 1000)) }} as seconds
    from winners
    inner join scopes on winners.scope_key = scopes.scope_key
    cross join thresholds
    left join remedies as markers
        on markers.action = 'mark'
        and markers.applies_to = case when scopes.dialect = 'automatic' then 'any' else scopes.dialect end
    left join remedies as checks
        on checks.action = 'find_out'
        and checks.applies_to = case
            when scopes.agent is not null then 'any_agent'
            -- Only the makers' own APIs have diagnostics.
            when scopes.dialect = scopes.platform then scopes.dialect
            else 'any'
        end
)

select
    chosen.scope_key,
    row_number() over (
        order by
            chosen.fixed_on is null desc, chosen.savings_usd desc, scopes.team asc, scopes.platform asc,
            scopes.model asc, scopes.cost_basis asc, scopes.workload asc, chosen.action asc
    ) as rank,
    scopes.team,
    scopes.provider,
    scopes.platform,
    scopes.model,
    scopes.cost_basis,
    scopes.workload,
    scopes.input_cost_usd,
    scopes.period_start,
    scopes.period_end,
    chosen.action,
    chosen.reason,
    chosen.summary,
    chosen.savings_usd,
    chosen.is_upper_bound,
    chosen.fixed_on,
    chosen.saved_since_usd,
    chosen.break_kind,
    chosen.break_at,
    chosen.break_detail,
    chosen.evidence,
    replace(
        replace(replace(chosen.whole_remedy, '{minimum}', chosen.minimum), '{pings}', chosen.pings),
        '{seconds}', chosen.seconds
    ) as remedy
from chosen
inner join scopes on chosen.scope_key = scopes.scope_key
