-- A report that covers no calls arrives whole.
{{ config(tags='every_run') }}

{% set reported %}(
    select context_id, uncached_tokens + read_tokens + write_tokens as total_input_tokens, output_tokens
    from {{ ref('int_report_rows') }}
    where not is_bill
){% endset %}
{% set counted %}(select * from {{ ref('int_usage') }} where origin = 'report'){% endset %}
select * from ({{ differing_sums(reported, counted, 'context_id', ['total_input_tokens', 'output_tokens']) }}) as lost
where context_id not in (select covering.context_id from {{ ref('int_report_remainders') }} as covering)
