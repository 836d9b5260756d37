-- Otherwise both names would count. Two exports that have a row in common and equal totals for a period tell of the
-- same usage, so a row that differs between them only in its owner shows a new name.
{{ config(materialized='table') }}

with

totals as (
    select
        file_id,
        written_ms,
        product_key,
        owner_key,
        size,
        checksum,
        {{ hash_key(['period_key', 'sum(checksum) over (partition by period_key, file_id, load_id)']) }} as totals_key
    from {{ ref('int_cacheledger__described_report_rows') }}
    where not is_cloud_bill
),

common_rows as (
    select
        *,
        min(file_id) over same_row != max(file_id) over same_row as is_in_common
    from totals
    where size > 0
    window same_row as (partition by totals_key, product_key, owner_key, checksum)
),

repeats as (
    select
        *,
        bool_or(is_in_common) over (partition by totals_key, file_id) as is_repeated
    from common_rows
),

odd_rows as (
    select * from repeats
    where is_repeated and not is_in_common
)

select
    earlier.owner_key,
    max_by(later.owner_key, later.written_ms) as later_owner_key
from odd_rows as earlier
inner join odd_rows as later
    on earlier.totals_key = later.totals_key
    and earlier.product_key = later.product_key
    and earlier.checksum = later.checksum
where earlier.written_ms < later.written_ms
    or (earlier.written_ms = later.written_ms and earlier.file_id < later.file_id)
group by earlier.owner_key
