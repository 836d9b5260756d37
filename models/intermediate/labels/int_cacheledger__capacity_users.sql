{{ config(materialized='table') }}

with

models as (
    select * from {{ ref('int_cacheledger__model_names') }}
),

labels as (
    select
        labels.label_set_id,
        labels.workspace,
        models.platform,
        case when models.is_known_model then models.model end as model,
        coalesce(labels.account, '') as account,
        -- A deployment goes by its whole path or ARN, or by the last part alone.
        regexp_extract(lower(labels.workspace), '[^/]+$') as workspace_name,
        regexp_extract(lower(labels.reported_model), '[^/]+$') as model_name,
        {{ matches("lower(labels.reported_tier)", "'^(provisioned|reserved)'") }} as has_capacity_tier
    from {{ ref('int_cacheledger__reported_labels') }} as labels
    inner join models
        on coalesce(labels.reported_model, '') = models.reported_model
        and coalesce(labels.reported_platform, '') = models.reported_platform
        and coalesce(labels.reported_provider, '') = models.reported_provider
),

billed as (
    select
        labels.platform,
        labels.account,
        coalesce(labels.workspace, '') as deployment,
        labels.workspace_name,
        labels.model,
        records.kind = 'capacity' as is_capacity,
        min(coalesce(records.own_date, cast(records.period_start as date))) as first_date,
        max(coalesce(records.own_date, cast(records.period_start as date))) as last_date
    from {{ ref('int_cacheledger__report_records') }} as records
    inner join labels on records.label_set_id = labels.label_set_id
    where records.is_bill and records.kind not in ('fee', 'credit') and records.currency = 'USD'
    group by
        labels.platform, labels.account, labels.workspace, labels.workspace_name, labels.model,
        records.kind = 'capacity'
),

matches as (
    select
        labels.label_set_id,
        capacity.account,
        capacity.deployment,
        capacity.first_date,
        capacity.last_date,
        coalesce(capacity.workspace_name = labels.workspace_name, false)
        or coalesce(capacity.workspace_name = labels.model_name, false) as is_named,
        coalesce(labels.has_capacity_tier, false) as has_capacity_tier,
        by_token.model is not null as is_billed_by_token
    from labels
    inner join billed as capacity on labels.platform = capacity.platform and capacity.is_capacity
    -- A resource or project may hold deployments of both kinds.
    left join billed as by_token
        on capacity.platform = by_token.platform
        and capacity.account = by_token.account
        and capacity.deployment = by_token.deployment
        and labels.model = by_token.model
        and not by_token.is_capacity
    where labels.account in ('', capacity.account)
        and coalesce(labels.model = capacity.model, true)
        and labels.label_set_id in (select calls.label_set_id from {{ ref('int_cacheledger__call_labels') }} as calls)
),

ranked as (
    select
        *,
        rank() over (partition by label_set_id order by is_named desc) as match_rank
    from matches
    where has_capacity_tier or (is_named and not is_billed_by_token)
)

select
    label_set_id,
    account,
    deployment,
    min(first_date) as first_date,
    -- To the month's end, since calls arrive before their bill.
    {{ add_days("cast(date_trunc('month', max(last_date)) + interval '1' month as date)", -1) }} as last_date
from ranked
where match_rank = 1
group by label_set_id, account, deployment
