-- A scope is all the traffic that one setting governs. An application can choose for each key and model, but a
-- ready-made agent's settings cover all of its models and threads.
{{ config(materialized='table') }}

with

usage as (
    select * from {{ ref('int_cacheledger__usage') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

owners as (
    select
        label_set_id,
        team,
        cost_basis,
        max(usage_date) as last_date
    from usage
    group by label_set_id, team, cost_basis
),

keyed as (
    select
        owners.*,
        labels.provider,
        labels.platform,
        labels.model,
        labels.workload,
        labels.agent,
        labels.minimum_tokens,
        labels.short_ttl_ms,
        -- Whose words a remedy must use.
        case
            when labels.agent is not null then labels.agent
            when labels.needs_opt_in and labels.platform = 'bedrock' then 'bedrock'
            when labels.provider = 'anthropic' then 'anthropic'
            when labels.provider = 'openai' and labels.bills_writes then 'openai'
            else 'automatic'
        end as dialect,
        {{ hash_key(['owners.team', 'owners.cost_basis', 'labels.platform', 'labels.model', 'labels.workload']) }}
            as workload_key
    from owners
    inner join labels on owners.label_set_id = labels.label_set_id
),

scoped as (
    select
        *,
        case when agent is null then workload_key else {{ hash_key(['team', 'cost_basis', 'agent']) }} end as scope_key
    from keyed
)

select
    scoped.*,
    {{ add_days('max(scoped.last_date) over (partition by scoped.scope_key)', '1 - thresholds.advice_days') }}
        as first_date
from scoped
cross join thresholds
