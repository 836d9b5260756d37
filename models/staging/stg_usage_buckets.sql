with buckets as (
    select
        {{ report_columns() }},
        records.request_count,
        cast(null as varchar) as thread,
        true as is_rollup,
        {{ owner_labels() }},
        {{ meter_labels() }},
        {{ usage_columns() }}
    {{ from_records('usage_buckets') }}
)

select
    *,
    {{ hash_key(labels()) }} as context_id
from buckets
