with

rejected as (
    select * from {{ ref('stg_cacheledger__rejected_records') }}
),

replaced as (
    select * from {{ ref('stg_cacheledger__replaced_bills') }}
),

copies as (
    select
        *,
        row_number() over (partition by source, content_digest, size order by file_id) as copy_number
    from {{ ref('stg_cacheledger__files') }}
),

-- A copy of a file has the same faults, and is not listed again.
files as (
    select
        *,
        not is_superseded and file_id not in (select replaced.file_id from replaced) as is_current
    from copies
    where copy_number = 1 or content_digest = ''
),

cited_lines as (
    select distinct source || ' ' as citation from {{ ref('int_cacheledger__rates') }}
    where source like 'prices.csv%'
)

select
    'unread_file' as issue,
    source,
    path || ': ' || problem as subject,
    null as record_count
from files
where is_failure

union all

select
    'other_services' as issue,
    source,
    format as subject,
    left_out_lines as record_count
from files
where left_out_lines > 0 and is_current

union all

select
    'rejected_records' as issue,
    files.source,
    files.path || ', line ' || cast(min(rejected.line) as varchar) || ': ' || min_by(rejected.reason, rejected.line)
        as subject,
    count(*) as record_count
from rejected
inner join files on rejected.file_id = files.file_id
group by files.source, files.path

union all

select
    'unused_price_line' as issue,
    null as source,
    'prices.csv, line ' || cast(lines.line as varchar) as subject,
    1 as record_count
from {{ ref('stg_cacheledger__user_prices') }} as lines
where
    not exists (
        select 1 from cited_lines
        where strpos(cited_lines.citation, ' ' || cast(lines.line as varchar) || ' ') > 0
    )
