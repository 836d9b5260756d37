with

calls as (
    select * from {{ ref('int_cacheledger__prompted_calls') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

-- A key that replaces another on a later day does no harm.
days as (
    select
        labels.workload,
        cast(calls.started_at as date) as utc_date,
        min(labels.source) as source,
        count(*) as record_count
    from calls
    inner join labels on calls.label_set_id = labels.label_set_id
    group by calls.cache_key, labels.default_team, labels.workload, cast(calls.started_at as date)
    having min(calls.key_id) != max(calls.key_id)
)

select
    source,
    workload,
    min(utc_date) as first_date,
    max(utc_date) as last_date,
    cast(sum(record_count) as bigint) as record_count
from days
group by source, workload
