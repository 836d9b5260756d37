-- Reported usage, one kind of token to a line. A bill stands in where no usage report covers it.
{% set long_prompt = 1000000000 %}
{% set prompt_tokens = "case when report_rows.context_band = 'long' then " ~ long_prompt ~ ' else 0 end' %}

with reported as (
    select
        report_rows.*,
        coalesce(report_rows.own_date, days.usage_date) as usage_date,
        {{ listed(['account', 'platform', 'model', 'api_key'], 'contexts') }},
        {{ listed(rate_columns(), 'rates') }},
        rates.cost_basis as rate_basis,
        -- A total cannot show which of its calls were long, were made at peak hours or came after a price change.
        coalesce(
            rates.valid_to < report_rows.period_end
            or rates.max_prompt_tokens
            < case report_rows.context_band when 'base' then 200000 else {{ long_prompt }} end
            or (
                report_rows.own_date is not null
                and exists (
                    select 1 from {{ ref('int_peak_hours') }} as busy
                    where busy.platform = contexts.platform and cast(busy.hour_start as date) = report_rows.own_date
                )
            ),
            false
        ) as is_rate_uncertain
    from {{ ref('int_report_rows') }} as report_rows
    inner join {{ ref('int_contexts') }} as contexts on report_rows.context_id = contexts.context_id
    {{ join_day(epoch_ms('report_rows.period_start')) }}
    {{ join_rates('report_rows.period_start', prompt_tokens) }}
    where report_rows.currency = 'USD' and not report_rows.has_usage_report
),

lines as (
    select
        reported.row_id * 16 + kinds.kind_number as line_id,
        kinds.kind as line_kind,
        case when reported.is_bill then reported.token_count else {{ by_kind('count') }} end as quantity,
        case when reported.is_bill or kinds.kind = 'unitemised' then reported.amount end as line_amount,
        reported.*
    from reported
    {{ cross_join_kinds() }}
    where not reported.is_bill
    union all
    select
        row_id * 16 as line_id,
        kind as line_kind,
        token_count as quantity,
        amount as line_amount,
        reported.*
    from reported
    where is_bill
)

select
    line_id,
    {{ listed(['context_id', 'account', 'platform', 'model', 'api_key', 'names_model', 'is_bill']) }},
    {{ listed(['period_start', 'period_end', 'usage_date', 'report_date', 'rate_basis', 'is_rate_uncertain']) }},
    {{ listed(rate_columns()) }},
    line_kind as kind,
    quantity,
    line_amount as amount,
    list_amount,
    amount is not null as has_reported_cost
from lines
where quantity != 0 or line_amount != 0
