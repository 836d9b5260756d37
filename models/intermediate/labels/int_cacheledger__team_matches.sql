{{ config(materialized='table') }}

with

label_sets as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

rules as (
    select * from {{ ref('stg_cacheledger__team_rules') }}
),

tag_fields as (
    select distinct
        field,
        tag
    from rules
    where tag is not null
),

-- A rule may name a key or workspace by its id or by its name.
plain_fields (field, label_name) as (
    values
    ('api_key', 'api_key'),
    ('api_key', 'reported_key'),
    ('workspace', 'workspace'),
    ('workspace', 'reported_workspace'),
    ('user', 'user_name'),
    ('project', 'project'),
    ('source', 'source'),
    ('account', 'account')
),

labels as (
    select
        label_sets.label_set_id,
        plain_fields.field,
        case plain_fields.label_name
            when 'api_key' then label_sets.api_key
            when 'reported_key' then label_sets.reported_key
            when 'workspace' then label_sets.workspace
            when 'reported_workspace' then label_sets.reported_workspace
            when 'user_name' then label_sets.user_name
            when 'project' then label_sets.project
            when 'source' then label_sets.source
            when 'account' then nullif(label_sets.account, '')
        end as label
    from label_sets
    cross join plain_fields
    union all
    select
        label_sets.label_set_id,
        tag_fields.field,
        {{ json_value('label_sets.rule_tags', 'tag_fields.tag') }} as label
    from label_sets
    cross join tag_fields
),

distinct_labels as (
    select distinct
        field,
        label
    from labels
),

matched_labels as (
    select
        distinct_labels.label,
        rules.*
    from distinct_labels
    inner join rules on distinct_labels.field = rules.field
    -- A pattern is compiled for every pair that reaches it, so a plain search goes first.
    where
        case
            when strpos(lower(distinct_labels.label), rules.literal) > 0
                then {{ matches('distinct_labels.label', 'rules.regex') }}
        end
)

select distinct
    labels.label_set_id,
    matched_labels.line,
    matched_labels.team,
    matched_labels.first_date,
    matched_labels.end_date
from labels
inner join matched_labels on labels.field = matched_labels.field and labels.label = matched_labels.label
