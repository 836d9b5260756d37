-- Merging copies loses no call, and leaves each once.
select request_id
from {{ ref('stg_calls') }} as copies
where request_id is distinct from transport_id
    and not exists (
        select 1 from {{ ref('int_calls') }} as calls
        where calls.request_id = copies.request_id
    )
union all
select min(request_id) from {{ ref('int_calls') }}
group by call_key
having count(*) > 1
