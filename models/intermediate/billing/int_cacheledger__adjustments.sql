with

closed_months as (
    select * from {{ ref('stg_cacheledger__closed_months') }}
),

open_followers as (
    select cast(usage_month + interval '1' month as date) as usage_month from closed_months
    except
    select usage_month from closed_months
),

first_open_months as (
    select
        closed_months.usage_month as corrects_month,
        min(open_followers.usage_month) as usage_month
    from closed_months
    inner join open_followers on closed_months.usage_month < open_followers.usage_month
    group by closed_months.usage_month
),

-- What a month comes to today, less all that was charged for it: in its own rows, and in closed adjustments.
sides as (
    select
        usage_month as corrects_month,
        1 as direction,
        team,
        provider,
        platform,
        model,
        source,
        account,
        workspace,
        api_key,
        user_name,
        project,
        agent,
        workload,
        client_version,
        service_tier,
        region,
        list_cost_usd,
        contract_cost_usd,
        discount_usd,
        usage_usd,
        fees_usd,
        credits_usd,
        charge_usd,
        unpriced_tokens
    from {{ ref('int_cacheledger__current_charges') }}
    union all
    select
        coalesce(corrects_month, usage_month) as corrects_month,
        -1 as direction,
        team,
        provider,
        platform,
        model,
        source,
        account,
        workspace,
        api_key,
        user_name,
        project,
        agent,
        workload,
        client_version,
        service_tier,
        region,
        list_cost_usd,
        contract_cost_usd,
        discount_usd,
        usage_usd,
        fees_usd,
        credits_usd,
        charge_usd,
        unpriced_tokens
    from {{ ref('stg_cacheledger__closed_charges') }}
),

differences as (
    select
        corrects_month,
        team,
        provider,
        platform,
        model,
        source,
        account,
        workspace,
        api_key,
        user_name,
        project,
        agent,
        workload,
        client_version,
        service_tier,
        region,
        sum(direction * list_cost_usd) as list_cost_usd,
        sum(direction * contract_cost_usd) as contract_cost_usd,
        sum(direction * discount_usd) as discount_usd,
        coalesce(sum(direction * usage_usd), 0) as usage_usd,
        sum(direction * fees_usd) as fees_usd,
        sum(direction * credits_usd) as credits_usd,
        coalesce(sum(direction * charge_usd), 0) as charge_usd,
        cast(sum(direction * unpriced_tokens) as bigint) as unpriced_tokens
    from sides
    group by
        corrects_month, team, provider, platform, model, source, account, workspace, api_key, user_name, project, agent,
        workload, client_version, service_tier, region
)

select
    first_open_months.usage_month,
    differences.*
from differences
inner join first_open_months on differences.corrects_month = first_open_months.corrects_month
where differences.usage_usd != 0 or differences.fees_usd != 0 or differences.credits_usd != 0
    or differences.unpriced_tokens != 0
