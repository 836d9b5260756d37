with

totals as (
    select * from {{ ref('int_cacheledger__call_totals') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

rates as (
    select * from {{ ref('int_cacheledger__rates') }}
),

coverage as (
    select * from {{ ref('int_cacheledger__coverage') }}
),

report_dates as (
    select * from {{ ref('int_cacheledger__report_dates') }}
),

joined as (
    select
        totals.*,
        coalesce(report_dates.report_date, {{ date_of_span('totals.span') }}) as report_date,
        case when totals.cost_basis != 'subscription' and totals.priced_by != 'free' then coverage.report_account end
            as report_account,
        labels.platform,
        labels.model,
        labels.hides_reads,
        labels.hides_writes,
        labels.has_timeline,
        labels.bills_writes,
        labels.can_keep_alive,
        labels.short_ttl_ms,
        labels.long_ttl_ms,
        labels.minimum_tokens,
        labels.is_cost_billed,
        rates.input_rate,
        rates.read_rate,
        rates.write_rate,
        rates.long_write_rate,
        rates.output_rate,
        rates.audio_input_rate,
        rates.audio_read_rate,
        rates.search_rate
    from totals
    inner join labels on totals.label_set_id = labels.label_set_id
    left join rates on totals.rate_id = rates.rate_id
    left join coverage on totals.label_set_id = coverage.label_set_id
    left join report_dates on labels.platform = report_dates.platform and totals.span = report_dates.span
)

select
    *,
    {{ cost_parts() }}
from joined
