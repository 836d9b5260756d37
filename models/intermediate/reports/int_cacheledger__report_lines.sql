{{ config(materialized='table') }}

with

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

kinds as (
    select * from {{ ref('cacheledger__line_kinds') }}
),

report_rows as (
    select
        *,
        {{ epoch_ms('period_start') }} as start_ms,
        -- A total has no prompt size, so one from its band stands in.
        case when context_band = 'long' then 1000000000 else 0 end as prompt_tokens,
        case when context_band = 'base' then 200000 else 1000000000 end as longest_prompt_tokens
    from {{ ref('int_cacheledger__report_rows') }}
    where currency = 'USD' and not has_usage_report
),

peak_days as (
    select distinct
        platform,
        valid_from,
        valid_to,
        {{ quotient('hour_of_week', 24) }} as day_of_week
    from {{ ref('int_cacheledger__peak_hours') }}
),

priced as (
    select
        report_rows.*,
        coalesce(report_rows.own_date, days.usage_date) as usage_date,
        labels.account,
        labels.platform,
        labels.model,
        rates.rate_id,
        rates.input_rate,
        -- A total cannot show which of its calls were long, were made at peak hours or came after a price change.
        coalesce(
            rates.valid_to < report_rows.period_end or rates.max_prompt_tokens < report_rows.longest_prompt_tokens,
            false
        ) or peak_days.platform is not null as is_rate_uncertain
    from report_rows
    inner join labels on report_rows.label_set_id = labels.label_set_id
    {{ join_day('report_rows.start_ms') }}
    {{ join_rates('report_rows.period_start', 'report_rows.prompt_tokens') }}
    left join peak_days
        on labels.platform = peak_days.platform
        and {{ day_number('report_rows.own_date') }} % 7 = peak_days.day_of_week
        and report_rows.own_date >= peak_days.valid_from
        and report_rows.own_date < peak_days.valid_to
),

lines as (
    select
        priced.*,
        priced.row_id * 16 + kinds.kind_number as line_id,
        kinds.kind as line_kind,
        {{ count_of_kind('priced') }} as quantity,
        case when kinds.kind = 'unitemised' then priced.amount end as line_amount
    from priced
    cross join kinds
    where not priced.is_bill
    union all
    select
        *,
        row_id * 16 as line_id,
        kind as line_kind,
        token_count as quantity,
        amount as line_amount
    from priced
    where is_bill
)

select
    line_id,
    label_set_id,
    account,
    platform,
    model,
    names_model,
    is_bill,
    period_start,
    period_end,
    usage_date,
    report_date,
    rate_id,
    input_rate,
    is_rate_uncertain,
    sku,
    line_kind as kind,
    quantity,
    has_stated_tokens,
    line_amount as amount,
    list_amount,
    amount is not null as has_reported_cost
from lines
where quantity != 0 or line_amount != 0
