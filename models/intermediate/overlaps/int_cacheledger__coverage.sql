{{ config(materialized='table') }}

with

links as (
    select * from {{ ref('stg_cacheledger__source_links') }}
),

report_rows as (
    select * from {{ ref('int_cacheledger__report_rows') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

reported_keys as (
    select distinct
        labels.source,
        labels.platform,
        labels.account,
        labels.api_key,
        labels.key_form,
        report_rows.is_cloud_bill
    from report_rows
    inner join labels on report_rows.label_set_id = labels.label_set_id
    where not labels.is_subscription
),

-- Without their keys, of which a cloud's bill may have one for every session of a role.
reporters as (
    select distinct
        source,
        platform,
        account,
        key_form,
        is_cloud_bill
    from reported_keys
),

declared_accounts as (
    select distinct
        links.source,
        reported_keys.platform,
        reported_keys.account
    from links
    inner join reported_keys on links.value = reported_keys.api_key
    where links.setting = 'provider_key'
),

-- A cloud's bill holds many accounts, and a gateway's log names none.
billed_models as (
    select
        labels.platform,
        labels.account,
        labels.model,
        sum(report_rows.amount) as amount
    from report_rows
    inner join labels on report_rows.label_set_id = labels.label_set_id
    where report_rows.is_cloud_bill
    group by labels.platform, labels.account, labels.model
),

billed_workspaces as (
    select distinct
        labels.platform,
        labels.account,
        labels.workspace
    from report_rows
    inner join labels on report_rows.label_set_id = labels.label_set_id
    where report_rows.is_cloud_bill
),

candidates as (
    select
        labels.label_set_id,
        reporters.account,
        named.value is not null as is_named,
        shared_keys.api_key is not null as shares_key,
        -- A cloud bills every call that is made in an account.
        reporters.is_cloud_bill and labels.account = reporters.account and labels.account != '' as shares_account,
        declared_accounts.account is not null or billed_workspaces.workspace is not null as is_pointed_to,
        billed_models.amount as model_amount,
        -- A log's own name for a key proves nothing. The provider's id does, or the name that it lists for that id.
        case reporters.key_form
            when 'id' then labels.has_key_id
            when 'name' then labels.has_key_name
            else false
        end as is_key_comparable
    from labels
    inner join reporters on labels.platform = reporters.platform
    left join links as named
        on labels.coverage_source = named.source and named.setting = 'covered_by' and reporters.source = named.value
    left join links as nothing_else
        on labels.coverage_source = nothing_else.source
        and nothing_else.setting = 'covered_by'
        and nothing_else.value = 'none'
    left join reported_keys as shared_keys
        on reporters.source = shared_keys.source
        and reporters.platform = shared_keys.platform
        and reporters.account = shared_keys.account
        and labels.api_key = shared_keys.api_key
    left join declared_accounts
        on labels.coverage_source = declared_accounts.source
        and reporters.platform = declared_accounts.platform
        and reporters.account = declared_accounts.account
    left join billed_models
        on reporters.platform = billed_models.platform
        and reporters.account = billed_models.account
        and labels.model = billed_models.model
    left join billed_workspaces
        on reporters.platform = billed_workspaces.platform
        and reporters.account = billed_workspaces.account
        and labels.workspace = billed_workspaces.workspace
    where (named.value is not null or nothing_else.value is null)
        and (labels.account = reporters.account or '' in (labels.account, reporters.account))
)

select
    label_set_id,
    coalesce(
        min(account) filter (where shares_key or shares_account),
        min(account) filter (where is_named and is_pointed_to),
        max_by(account, model_amount) filter (where is_named),
        min(account) filter (where is_named)
    ) as report_account,
    count(distinct account) filter (where is_named and model_amount is not null) > 1
    and not bool_or(shares_key or is_pointed_to) as is_account_assumed,
    bool_or(is_named) as is_named,
    bool_or(shares_key) as shares_key,
    case
        when bool_or(shares_key or shares_account or is_named) then 'covered'
        when bool_and(is_key_comparable) then 'separate'
        else 'undecided'
    end as coverage
from candidates
group by label_set_id
