with costs as (
    select
        {{ report_columns() }},
        coalesce(records.token_kind, records.cost_type) as kind,
        records.token_count,
        records.amount,
        records.list_amount,
        upper(records.currency) as currency,
        {{ owner_labels() }},
        {{ meter_labels() }},
        {{ no_usage_labels() }}
    {{ from_records('billed_costs') }}
)

select
    *,
    {{ hash_key(labels()) }} as context_id
from costs
