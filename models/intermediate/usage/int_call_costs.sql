-- Call totals in dollars, with the report that covers them, if one does.
{{ config(materialized='view') }}

with totals as (
    select
        totals.*,
        {{ listed(['provider', 'platform', 'model', 'hides_reads', 'hides_writes', 'has_timeline'], 'contexts') }},
        {{ listed(['bills_writes', 'can_keep_alive', 'long_ttl_ms', 'minimum_tokens', 'is_cost_billed'], 'contexts') }},
        {{ report_date('totals.span') }} as report_date,
        case when totals.cost_basis != 'subscription' and totals.pricing != 'free' then coverage.report_account end
            as report_account,
        totals.pricing = 'rates' and (contexts.hides_reads or contexts.hides_writes or contexts.hides_lifetime)
            as is_estimate
    from {{ ref('int_call_totals') }} as totals
    inner join {{ ref('int_contexts') }} as contexts on totals.context_id = contexts.context_id
    left join {{ ref('int_coverage') }} as coverage on totals.context_id = coverage.context_id
    {{ join_report_date('totals.span') }}
)

select
    *,
    'calls' as origin,
    {{ select_as(cost_parts()) }}
from totals
