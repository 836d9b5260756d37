{{ config(materialized='table') }}

with

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

versions as (
    select
        label_set_id,
        coalesce(client_version, '') as version_key
    from {{ ref('int_cacheledger__usage') }}
    union distinct
    select
        label_set_id,
        '' as version_key
    from labels
)

select
    -- By content, so that every engine puts a rounded millionth of a dollar in the same place.
    row_number() over (
        order by
            labels.provider, labels.platform, labels.model, labels.source, labels.account, labels.workspace,
            labels.api_key, labels.user_name, labels.project, labels.agent, labels.workload, versions.version_key,
            labels.service_tier, labels.region
    ) as label_number,
    versions.label_set_id,
    versions.version_key,
    labels.provider,
    labels.model,
    labels.source,
    labels.account,
    labels.workspace,
    labels.api_key,
    labels.user_name,
    labels.project,
    labels.agent,
    labels.workload,
    nullif(versions.version_key, '') as client_version,
    labels.service_tier,
    labels.region
from versions
inner join labels on versions.label_set_id = labels.label_set_id
