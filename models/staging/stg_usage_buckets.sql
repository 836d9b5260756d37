with buckets as (
    select
        records.file_id,
        records.load_id,
        records.period_start,
        records.period_end,
        records.own_date,
        records.grouped_by,
        records.context_band,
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
