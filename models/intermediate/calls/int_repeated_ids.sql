-- The ids that raw holds more than once. Most calls have one copy, and skip the work of merging.
with calls as (
    select * from {{ ref('stg_calls') }}
),

-- Some sources give only the HTTP request id. A copy with both ids links it to the response id.
links as (
    select
        unnamed.record_hash,
        min(named.record_hash) as call_hash
    from calls as unnamed
    inner join calls as named on unnamed.transport_id = named.transport_id
    where unnamed.request_id = unnamed.transport_id and named.request_id != named.transport_id
    group by unnamed.record_hash
),

repeated as (
    select record_hash from calls
    group by record_hash
    having count(*) > 1
    union distinct
    select record_hash from links
    union distinct
    select call_hash from links
)

select
    repeated.record_hash,
    coalesce(links.call_hash, repeated.record_hash) as call_hash
from repeated
left join links on repeated.record_hash = links.record_hash
