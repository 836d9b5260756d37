with limits as (
    select * from {{ source('raw', 'alert_settings') }}
),

days as (
    select * from {{ ref('int_workload_days') }}
),

-- A small sample, such as the first hours of an unfinished day, proves nothing.
sampled as (
    select
        days.*,
        limits.hit_rate_drop,
        limits.waste_factor,
        limits.least_usd
    from days
    cross join limits
    where days.history_days >= 3
        and coalesce(days.request_count, limits.least_requests) >= limits.least_requests
        and days.total_input_tokens >= greatest(days.usual_tokens / 4, limits.least_tokens)
),

bills as (
    select
        usage_date,
        platform,
        sum(difference_usd) as difference_usd,
        sum(billed_usd) as billed_usd
    from {{ ref('fct_reconciliation') }} as lines
    -- The latest day of a bill is still growing.
    where difference_usd is not null
        and usage_date < (
            select max(later.usage_date) from {{ ref('int_bills') }} as later
            where later.platform = lines.platform
        )
    group by usage_date, platform
),

ends as (
    {% for table, end in [('calls', 'started_at'), ('usage_buckets', 'period_end'), ('billed_costs', 'period_end')] %}
        {{ 'union all' if not loop.first }}
        select
            file_id,
            max({{ end }}) as ended_at
        from {{ source('raw', table) }}
        group by file_id
    {% endfor %}
),

sources as (
    select
        files.source,
        cast(max(ends.ended_at) as date) as last_date
    from ends
    inner join {{ source('raw', 'files') }} as files on ends.file_id = files.file_id
    where files.source in (select configured.source from {{ source('raw', 'sources') }} as configured)
    group by files.source
),

-- noqa: disable=LT09,LT14,RF02
alerts as (
    select
        usage_date as alert_date, 'hit_rate_drop' as alert, team, model, workload as subject,
        hit_rate as observed, usual_hit_rate as expected,
        'The hit rate fell to ' || {{ percent('hit_rate') }} || ' from a usual ' || {{ percent('usual_hit_rate') }}
            as message
    from sampled
    -- The fewer the calls, the more of a fall chance explains.
    where usual_hit_rate - hit_rate
        > greatest(
            cast(hit_rate_drop as double) + coalesce(1 / sqrt(nullif(request_count, 0)), 0),
            least(3 * hit_rate_spread, 0.5)
        )
    union all
    select
        usage_date, 'waste_jump', team, model, workload, cast(wasted_usd as double), usual_waste,
        'Unread writes cost ' || {{ dollars('wasted_usd') }} || ', against a usual ' || {{ dollars('usual_waste') }}
    from sampled
    where cast(wasted_usd as double) > cast(least_usd as double)
        + greatest(coalesce(usual_waste * cast(waste_factor as double), worst_waste), worst_waste)
    union all
    select
        usage_date, 'negative_savings', team, model, workload, cast(net_savings_usd as double), 0,
        'Caching cost ' || {{ dollars('-net_savings_usd') }} || ' more than it saved'
    from days cross join limits
    where net_savings_usd <= -least_usd and net_savings_usd < 0
    union all
    select
        usage_date, 'unpriced_usage', team, model, platform, sum(unpriced_tokens), 0,
        {{ with_commas('sum(unpriced_tokens)') }} || ' tokens have no price'
    from {{ ref('int_usage') }}
    where unpriced_tokens > 0
    group by usage_date, team, model, platform
    union all
    select
        usage_date, 'unassigned_usage', team, model, workload, total_input_tokens, 0,
        {{ with_commas('total_input_tokens') }} || ' input tokens have no team'
    from days
    -- One developer with no teams has nothing to assign.
    where team = 'unassigned' and total_input_tokens > 0
        and (
            exists (select 1 from {{ source('raw', 'team_rules') }})
            or exists (select 1 from days as others where others.team != 'unassigned')
        )
    union all
    select
        usage_date, 'bill_gap', null, null, platform,
        cast(billed_usd + difference_usd as double), cast(billed_usd as double),
        'Usage comes to ' || {{ dollars('billed_usd + difference_usd') }}
        || ', and the bill to ' || {{ dollars('billed_usd') }}
    from bills cross join limits
    where abs(difference_usd) >= least_usd
        and {{ ratio('abs(difference_usd)', 'greatest(billed_usd, 0.01)') }} > bill_gap
    union all
    select
        current_date, 'stale_source', null, null, source,
        {{ dbt.datediff('last_date', 'current_date', 'day') }}, stale_after_days,
        'Its last record is from ' || cast(last_date as varchar)
    from sources cross join limits
    where {{ add_days('last_date', 'stale_after_days') }} < current_date
)
-- noqa: enable=LT09,LT14,RF02

select
    alert_date,
    alert,
    team,
    model,
    subject,
    round(cast(observed as double), 6) as observed,
    round(cast(expected as double), 6) as expected,
    message || '.' as message
from alerts
