with day_numbers as ({{ integers(10000) }}),

hours as ({{ integers(24) }}),

-- Ten thousand days from a Monday, so that the remainder by seven is the day of the week.
days as (
    select
        timestamp '2025-01-06 00:00:00' + n * interval '1' day as day_start,
        n % 7 < 5 as is_weekday
    from day_numbers
),

latest as (
    select max(started_at) as used_at from {{ source('raw', 'calls') }}
    union all
    select max(period_end) from {{ source('raw', 'usage_buckets') }}
)

select
    windows.platform,
    days.day_start + hours.n * interval '1' hour as hour_start
from {{ ref('peak_windows') }} as windows
inner join hours on strpos(windows.peak_hours, lpad(cast(hours.n as varchar), 2, '0')) > 0
inner join days
    on windows.valid_from <= days.day_start
    and days.day_start < coalesce(windows.valid_to, {{ cacheledger.last_instant() }})
where
    (days.is_weekday or not windows.weekdays_only)
    and days.day_start <= (select max(latest.used_at) from latest)
