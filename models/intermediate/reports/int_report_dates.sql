-- The date that a platform's daily reports give to each span, where that is not simply the UTC date.
with steps as ({{ integers(3) }}),

days as (
    {% for records in ['stg_usage_buckets', 'stg_billed_costs'] %}
        {{ 'union distinct' if not loop.first }}
        select distinct
            contexts.platform,
            records.own_date,
            {{ span_of(epoch_ms('records.period_start')) }} as first_span
        from {{ ref(records) }} as records
        inner join {{ ref('int_contexts') }} as contexts on records.context_id = contexts.context_id
        where records.period_start != cast(records.own_date as timestamp)
    {% endfor %}
)

select
    days.platform,
    days.first_span + steps.n as span,
    min(days.own_date) as report_date
from days
cross join steps
group by days.platform, days.first_span + steps.n
