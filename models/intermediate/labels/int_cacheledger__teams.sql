{{ config(materialized='table') }}

with

label_sets as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

candidates as (
    select
        label_set_id,
        line,
        team,
        first_date,
        end_date
    from {{ ref('int_cacheledger__team_matches') }}
    union all
    select
        label_set_id,
        9223372036854775807 as line,
        default_team as team,
        date '1970-01-01' as first_date,
        date '9999-01-01' as end_date
    from label_sets
),

-- A `team` rule takes no record from another rule. It renames the team that the record would have had.
renames as (
    select
        teams.team as old_team,
        rules.line,
        rules.team,
        rules.first_date,
        rules.end_date
    from (select distinct candidates.team from candidates) as teams
    inner join {{ ref('stg_cacheledger__team_rules') }} as rules
        on rules.field = 'team' and {{ matches('teams.team', 'rules.regex') }}
),

ranges as (
    select
        label_set_id,
        first_date,
        end_date
    from candidates
    union all
    select
        candidates.label_set_id,
        renames.first_date,
        renames.end_date
    from candidates
    inner join renames on candidates.team = renames.old_team
),

edges as (
    select
        label_set_id,
        first_date
    from ranges
    union distinct
    select
        label_set_id,
        end_date as first_date
    from ranges
),

periods as (
    select
        *,
        lead(first_date) over (partition by label_set_id order by first_date) as end_date
    from edges
),

matched as (
    select
        periods.label_set_id,
        periods.first_date,
        periods.end_date,
        min_by(candidates.team, candidates.line) as team
    from periods
    inner join candidates
        on periods.label_set_id = candidates.label_set_id
        and periods.first_date >= candidates.first_date
        and periods.first_date < candidates.end_date
    group by periods.label_set_id, periods.first_date, periods.end_date
)

select
    matched.label_set_id,
    matched.first_date,
    matched.end_date,
    coalesce(min_by(renames.team, renames.line), matched.team) as team,
    (select max(label_sets.change_id) from label_sets) as change_id
from matched
left join renames
    on matched.team = renames.old_team
    and matched.first_date >= renames.first_date
    and matched.first_date < renames.end_date
group by matched.label_set_id, matched.first_date, matched.end_date, matched.team
