with

links as (
    select * from {{ ref('stg_cacheledger__source_links') }}
),

coverage as (
    select * from {{ ref('int_cacheledger__coverage') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

workspaces as (
    select distinct
        labels.platform,
        labels.account,
        labels.workspace
    from {{ ref('int_cacheledger__report_lines') }} as lines
    inner join labels on lines.label_set_id = labels.label_set_id
),

routed as (
    select
        labels.label_set_id,
        labels.coverage_source as source,
        labels.platform,
        coverage.report_account as account,
        workspaces.workspace
    from coverage
    inner join labels on coverage.label_set_id = labels.label_set_id
    left join workspaces
        on labels.platform = workspaces.platform
        and coverage.report_account = workspaces.account
        and labels.workspace = workspaces.workspace
    where coverage.coverage = 'covered'
        and (coverage.is_named or coverage.shares_key)
        -- A virtual key may have the name of one of the provider's by chance, so the setting outranks it.
        and (
            not coverage.shares_key
            or labels.coverage_source in (
                select links.source from links
                where links.setting = 'provider_key'
            )
        )
)

select
    *,
    {{ hash_key(['source', 'platform', 'account', 'workspace']) }} as route_key
from routed
