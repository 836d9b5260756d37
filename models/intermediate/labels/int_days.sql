-- Local dates, with a row for each eight-hour span that one touches, so that instants find theirs by an equi-join.
with numbers as ({{ integers(29300) }}),

steps as ({{ integers(5) }}),

dates as (
    select {{ add_days("date '2019-12-30'", 'n') }} as usage_date from numbers
),

extent as (
    select
        cast(min(started_at) as date) as first_date,
        cast(max(started_at) as date) as last_date
    from {{ source('raw', 'calls') }}
    {% for table, start, end in [
        ('usage_buckets', 'period_start', 'period_end'),
        ('billed_costs', 'period_start', 'period_end'),
        ('explicit_caches', 'created_at', 'expires_at')
    ] %}
        union all
        select
            cast(min({{ start }}) as date) as first_date,
            cast(max({{ end }}) as date) as last_date
        from {{ source('raw', table) }}
    {% endfor %}
),

days as (
    select
        dates.usage_date,
        {{ epoch_ms(midnight('dates.usage_date', 'settings.time_zone')) }} as start_ms,
        {{ epoch_ms(midnight(add_days('dates.usage_date', 1), 'settings.time_zone')) }} as end_ms
    from dates
    cross join {{ source('raw', 'settings') }} as settings
    where {{ add_days('dates.usage_date', 1) }} >= (select min(extent.first_date) from extent)
        and {{ add_days('dates.usage_date', -1) }} <= (select max(extent.last_date) from extent)
)

select
    days.*,
    {{ span_of('days.start_ms') }} + steps.n as span
from days
cross join steps
where {{ span_of('days.start_ms') }} + steps.n <= {{ span_of('days.end_ms - 1') }}
