-- The ids that raw holds more than once. Most calls have one copy, and skip the work of merging.
{% set tail = incremental_tail() %}

-- Some sources give only the HTTP request id. A copy with both ids links it to the response id.
with links as (
    select
        unnamed.record_hash,
        min(named.record_hash) as call_hash
    from {{ ref('stg_calls') }} as named
    inner join {{ ref('stg_calls') }} as unnamed on named.transport_id = unnamed.transport_id
    where unnamed.request_id = unnamed.transport_id and named.request_id != named.transport_id
    {% if not tail.is_whole %}
        and unnamed.started_at >= {{ tail.lead_in }} and named.started_at >= {{ tail.lead_in }}
    {% endif %}
    group by unnamed.record_hash
),

ids as (
    select
        record_hash,
        count(*) as copy_count,
        max(started_at) as started_at
    from {{ source('raw', 'calls') }}
    {% if not tail.is_whole %}
        where record_hash in (
            select recent.record_hash from {{ source('raw', 'calls') }} as recent
            where recent.started_at >= {{ tail.start }}
        )
    {% endif %}
    group by record_hash
)

select
    ids.record_hash,
    coalesce(links.call_hash, ids.record_hash) as call_hash,
    ids.started_at
from ids
left join links on ids.record_hash = links.record_hash
where ids.copy_count > 1
    or links.call_hash is not null
    or ids.record_hash in (select linked.call_hash from links as linked)
