-- Each call, once.
{{ config(materialized='view') }}
{% set columns = listed(
    ['request_id', 'iteration', 'started_at', 'ended_at', 'reported_cost_usd'] + call_details() + counts() + labels()
) %}

with calls as (
    select
        record_hash + iteration as call_key,
        {{ columns }}
    from {{ ref('stg_calls') }} as copies
    where
        not exists (
            select 1 from {{ ref('int_repeated_ids') }} as ids
            where ids.record_hash = copies.record_hash
        )
    union all
    select
        call_key,
        {{ columns }}
    from {{ ref('int_merged_calls') }}
)

select
    *,
    {{ hash_key(labels()) }} as context_id
from calls
