-- The same, for just the tail that the latest build replaced.
{{ config(tags='every_run') }}

{% set marks = marks_beside(ref('int_call_totals')) %}
{{ calls_against_totals("(select max_by(replaced_from, mark) from " ~ marks ~ " where model = 'int_call_totals')") }}
