{{ config(materialized='table') }}

select
    {{ quotient('line_id', 16) }} as row_id,
    {{ hash_key(['line_id', 'team']) }} as part_key,
    team,
    kind in ('fee', 'credit', 'capacity') as is_overhead,
    left_amount as amount
from {{ ref('int_cacheledger__report_tokens') }}
where is_bill
