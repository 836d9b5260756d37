with

clocks as (
    select * from {{ ref('int_cacheledger__source_clocks') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

limits as (
    select * from {{ ref('stg_cacheledger__alert_settings') }}
),

sources as (
    select * from {{ ref('stg_cacheledger__sources') }}
),

extents as (
    select * from {{ ref('int_cacheledger__source_extents') }}
),

bill_ends as (
    select
        platform,
        max(usage_date) as last_date
    from {{ ref('int_cacheledger__bills') }}
    group by platform
),

billed_days as (
    select
        lines.usage_date,
        lines.platform,
        bool_or(
            {{ add_days('lines.usage_date', 2) }} >= bill_ends.last_date
            and {{ add_days('bill_ends.last_date', 28) }} >= (select max(clocks.recent_from) from clocks)
        ) as is_recent,
        sum(lines.difference_usd) as difference_usd,
        sum(lines.billed_usd) as billed_usd
    from {{ ref('cacheledger', 'fct_reconciliation') }} as lines
    inner join bill_ends on lines.platform = bill_ends.platform
    -- The latest day of a bill is still growing.
    where lines.difference_usd is not null and lines.usage_date < bill_ends.last_date
    group by lines.usage_date, lines.platform
),

source_ages as (
    select
        extents.source,
        cast(extents.last_record_at as date) as last_date,
        {{ day_number('current_date') }} - {{ day_number('cast(extents.last_record_at as date)') }} as age_days
    from extents
    inner join sources on extents.source = sources.source
),

ranked_effects as (
    select
        *,
        row_number() over (partition by comparison order by usd desc, effect_number asc) as effect_rank
    from {{ ref('int_cacheledger__cost_effects') }}
),

alerts as (
    select
        alert_date,
        alert,
        team,
        model,
        subject,
        is_recent,
        observed,
        expected,
        message
    from {{ ref('int_cacheledger__workload_alerts') }}

    union all

    select
        jumps.usage_date as alert_date,
        'cost_jump' as alert,
        jumps.team,
        null as model,
        jumps.workload as subject,
        jumps.is_recent,
        cast(jumps.cost_usd as double) as observed,
        cast(jumps.dearest_usd as double) as expected,
        'The day cost ' || {{ dollars('jumps.cost_usd') }} || ', against ' || {{ dollars('jumps.dearest_usd') }}
        || ' on ' || cast(jumps.dearest_date as varchar) || ', the dearest of the 14 days before. The main cause is '
        || causes.effect || ', which would add ' || {{ dollars('causes.usd') }} || ' if nothing else had changed'
            as message
    from {{ ref('int_cacheledger__cost_jumps') }} as jumps
    inner join ranked_effects as causes on jumps.comparison = causes.comparison and causes.effect_rank = 1

    union all

    select
        usage.usage_date as alert_date,
        'unpriced_usage' as alert,
        usage.team,
        usage.model,
        usage.platform as subject,
        coalesce(bool_or(usage.usage_date >= clocks.recent_from), false) as is_recent,
        sum(usage.unpriced_tokens) as observed,
        0 as expected,
        {{ with_commas('sum(usage.unpriced_tokens)') }} || ' tokens have no price' as message
    from {{ ref('int_cacheledger__usage') }} as usage
    inner join labels on usage.label_set_id = labels.label_set_id
    left join clocks on labels.source = clocks.source
    where usage.unpriced_tokens > 0
    group by usage.usage_date, usage.team, usage.model, usage.platform

    union all

    -- Always recent, because the wrong bill counts until someone removes it.
    select
        first_date as alert_date,
        'bills_disagree' as alert,
        null as team,
        subject as model,
        source as subject,
        true as is_recent,
        record_count as observed,
        0 as expected,
        'Two files give different bills for this finished day. Remove the outdated one with `cacheledger forget`'
            as message
    from {{ ref('cacheledger', 'fct_data_issues') }}
    where issue = 'bills_disagree'

    union all

    select
        days.usage_date as alert_date,
        'bill_gap' as alert,
        null as team,
        null as model,
        days.platform as subject,
        days.is_recent,
        cast(days.billed_usd + days.difference_usd as double) as observed,
        cast(days.billed_usd as double) as expected,
        'Usage comes to ' || {{ dollars('days.billed_usd + days.difference_usd') }}
        || ', and the bill to ' || {{ dollars('days.billed_usd') }} as message
    from billed_days as days
    cross join limits
    where abs(days.difference_usd) >= limits.least_usd
        and {{ ratio('abs(days.difference_usd)', 'greatest(days.billed_usd, 0.01)') }} > limits.bill_gap

    union all

    select
        current_date as alert_date,
        'stale_source' as alert,
        null as team,
        null as model,
        source_ages.source as subject,
        true as is_recent,
        source_ages.age_days as observed,
        limits.stale_after_days as expected,
        'Its last record is from ' || cast(source_ages.last_date as varchar) as message
    from source_ages
    cross join limits
    where source_ages.age_days > limits.stale_after_days
)

select
    alert_date,
    alert,
    team,
    model,
    subject,
    -- The billionth makes every engine round an exact half the same way.
    round(cast(observed as double) + 1e-9, 6) as observed,
    round(cast(expected as double) + 1e-9, 6) as expected,
    message || '.' as message,
    is_recent
from alerts
