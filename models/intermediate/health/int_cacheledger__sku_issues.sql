with

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

lines as (
    select
        lines.sku,
        lines.usage_date,
        lines.left_amount,
        lines.tokens,
        labels.source,
        case
            when lines.kind = 'unitemised' then 'unplaced_bill_line'
            when not lines.has_stated_tokens then null
            when lines.kind_rate is null then 'billed_without_rate'
            -- No discount or region explains this much. A line of under a cent may have been rounded.
            when lines.price_factor not between 0.1 and 10 and lines.amount >= 0.01 then 'billed_rate_implausible'
        end as issue
    from {{ ref('int_cacheledger__report_tokens') }} as lines
    inner join labels on lines.label_set_id = labels.label_set_id
    where lines.sku is not null and lines.is_bill
)

select
    issue,
    source,
    sku,
    min(usage_date) as first_date,
    max(usage_date) as last_date,
    count(*) as record_count,
    cast(sum(tokens) as bigint) as tokens,
    sum(left_amount) as billed_usd
from lines
where issue is not null
group by issue, source, sku
