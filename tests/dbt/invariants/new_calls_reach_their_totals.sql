-- The same, for just the spans that the latest build replaced.
{{ config(tags='every_run') }}

{% set first_span %}(
    select min(span) from {{ ref('int_call_totals') }}
    where built_load_id = (select max(built_load_id) from {{ ref('int_call_totals') }})
){% endset %}
{{ calls_against_totals('coalesce(' ~ first_span ~ ', 0)') }}
