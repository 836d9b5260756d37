-- Each context's team on every date: the first matching rule, else the team that the record or source names.
{% set dawn, dusk = "date '1970-01-01'", "date '9999-01-01'" %}

with contexts as (
    select * from {{ ref('int_contexts') }}
),

rules as (
    select
        line,
        case when field = 'tag' then 'tag:' || tag else field end as field,
        tag,
        regex,
        literal,
        team,
        coalesce(valid_from, {{ dawn }}) as first_date,
        coalesce({{ add_days('valid_to', 1) }}, {{ dusk }}) as end_date
    from {{ source('raw', 'team_rules') }}
),

tags as (
    select distinct
        field,
        tag
    from rules
    where tag is not null
),

-- A rule may name a key or workspace by its id or by its name.
fields as (
    {% for field, column in [
        ('api_key', 'api_key'), ('api_key', 'reported_key'), ('workspace', 'workspace'),
        ('workspace', 'reported_workspace'), ('user', 'user_name'), ('project', 'project'), ('source', 'source')
    ] %}
        select
            context_id,
            '{{ field }}' as field,
            {{ column }} as label
        from contexts
        union distinct
    {% endfor %}
    select
        contexts.context_id,
        tags.field,
        {{ json_value('contexts.rule_tags', 'tags.tag') }} as label
    from contexts
    cross join tags
),

labels as (
    select distinct
        field,
        label
    from fields
),

matched_labels as (
    select
        labels.label,
        rules.*
    from labels
    inner join rules on labels.field = rules.field
    -- A pattern is compiled for every pair that reaches it, so a plain search goes first.
    where case when strpos(lower(labels.label), rules.literal) > 0 then {{ matches('labels.label', 'rules.regex') }} end
),

candidates as (
    select
        fields.context_id,
        matched.line,
        matched.team,
        matched.first_date,
        matched.end_date
    from fields
    inner join matched_labels as matched on fields.field = matched.field and fields.label = matched.label
    union all
    select
        context_id,
        9223372036854775807 as line,
        default_team as team,
        {{ dawn }} as first_date,
        {{ dusk }} as end_date
    from contexts
),

changes as (
    select
        context_id,
        first_date
    from candidates
    union distinct
    select
        context_id,
        end_date
    from candidates
),

periods as (
    select
        *,
        lead(first_date) over (partition by context_id order by first_date) as end_date
    from changes
)

select
    periods.context_id,
    periods.first_date,
    periods.end_date,
    min_by(candidates.team, candidates.line) as team
from periods
inner join candidates
    on periods.context_id = candidates.context_id
    and periods.first_date >= candidates.first_date
    and periods.first_date < candidates.end_date
group by periods.context_id, periods.first_date, periods.end_date
