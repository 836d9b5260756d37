with digits as (
    select digit from (values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) as digits (digit)
),

numbers as (
    select ones.digit + 10 * tens.digit as number from digits as ones cross join digits as tens
),

-- Ten thousand days from a Monday, so that the remainder by seven is the day of the week.
days as (
    select
        timestamp '2025-01-06 00:00:00' + (low.number + 100 * high.number) * interval '1' day as day_start,
        (low.number + 100 * high.number) % 7 < 5 as is_weekday
    from numbers as low cross join numbers as high
),

latest as (
    select max(started_at) as used_at from {{ source('raw', 'calls') }}
    union all
    select max(period_end) from {{ source('raw', 'usage_buckets') }}
)

select windows.platform, days.day_start + hours.number * interval '1' hour as hour_start
from {{ ref('peak_windows') }} as windows
inner join numbers as hours on strpos(windows.peak_hours, lpad(cast(hours.number as varchar), 2, '0')) > 0
inner join days
    on windows.valid_from <= days.day_start
    and days.day_start < coalesce(windows.valid_to, {{ cacheledger.last_instant() }})
where
    (days.is_weekday or not windows.weekdays_only)
    and days.day_start <= (select max(used_at) from latest)
