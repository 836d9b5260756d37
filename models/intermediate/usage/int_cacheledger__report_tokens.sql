with

unpriced as (
    select * from {{ ref('int_cacheledger__unpriced_remainders') }}
),

lines as (
    select * from {{ ref('int_cacheledger__report_lines') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

rates as (
    select * from {{ ref('int_cacheledger__rates') }}
),

waste as (
    select * from {{ ref('int_cacheledger__report_waste') }}
),

-- Storage that a log shows has been counted already.
logged_storage as (
    select
        report_account,
        platform,
        model,
        usage_date,
        sum(storage_cost_usd) as amount
    from {{ ref('int_cacheledger__cache_storage') }}
    group by report_account, platform, model, usage_date
),

storage_lines as (
    select
        lines.line_id,
        lines.amount,
        {{ hash_key(['lines.account', 'lines.platform', 'lines.model', 'lines.usage_date']) }} as storage_key,
        greatest(
            sum(lines.amount) over (partition by lines.account, lines.platform, lines.model, lines.usage_date)
            - logged_storage.amount, 0
        ) as unlogged_amount
    from lines
    inner join logged_storage
        on lines.account = logged_storage.report_account
        and lines.platform = logged_storage.platform
        and lines.model = logged_storage.model
        and lines.usage_date = logged_storage.usage_date
    where lines.kind = 'storage' and logged_storage.amount is not null
),

remainders as (
    select
        line_id,
        is_in_dollars,
        remainder
    from {{ ref('int_cacheledger__report_remainders') }}
    union all
    select
        line_id,
        true as is_in_dollars,
        {{ share('unlogged_amount', 'amount', 'storage_key', 'line_id') }} as remainder
    from storage_lines
),

left_over as (
    select
        lines.line_id,
        lines.label_set_id,
        lines.usage_date,
        lines.report_date,
        lines.account,
        lines.is_bill,
        lines.is_rate_uncertain,
        lines.has_reported_cost,
        lines.sku,
        lines.kind,
        lines.quantity,
        lines.has_stated_tokens,
        lines.amount,
        lines.list_amount,
        lines.rate_id,
        coalesce(unpriced.team, teams.team) as team,
        unpriced.line_id is not null as is_for_unpriced_calls,
        labels.is_charged,
        labels.hides_reads,
        labels.hides_writes,
        labels.hides_lifetime,
        labels.is_rate_assumed,
        {{ is_on_plan('lines.usage_date') }} as is_on_plan,
        remainders.line_id is not null as is_remainder,
        lines.is_bill and coalesce(not remainders.is_in_dollars, false) as is_left_in_tokens,
        case
            when lines.is_bill and not remainders.is_in_dollars
                then {{ part_of('lines.amount', 'remainders.remainder', 'lines.quantity', 'decimal(38, 14)') }}
            when lines.amount is not null then coalesce(unpriced.amount, remainders.remainder, lines.amount)
        end as left_amount,
        coalesce(remainders.remainder, lines.quantity) as left_quantity,
        case when remainders.line_id is null then coalesce(waste.unread_tokens, 0) else 0 end as unread_tokens,
        coalesce(waste.is_closed, false) as is_closed,
        lines.kind in ('fee', 'capacity', 'credit', 'storage', 'web_search') as is_not_for_tokens,
        rates.cost_basis as rate_basis,
        rates.input_rate as our_input_rate,
        rates.read_rate as our_read_rate,
        rates.write_rate as our_write_rate,
        rates.long_write_rate as our_long_write_rate,
        rates.output_rate,
        rates.audio_input_rate,
        rates.audio_read_rate,
        rates.search_rate,
        case lines.kind
            when 'uncached_input' then rates.input_rate
            when 'cache_read' then rates.read_rate
            when 'cache_write_short' then rates.write_rate
            when 'cache_write_long' then rates.long_write_rate
            when 'output' then rates.output_rate
        end as kind_rate
    from lines
    inner join labels on lines.label_set_id = labels.label_set_id
    {{ join_team('lines.usage_date') }}
    left join rates on lines.rate_id = rates.rate_id
    left join remainders on lines.line_id = remainders.line_id
    left join unpriced on lines.line_id = unpriced.line_id
    left join waste on lines.line_id = waste.line_id
    where remainders.remainder is distinct from 0
),

shares as (
    select
        *,
        coalesce({{ ratio('left_amount', 'amount') }}, 1) as left_share,
        -- List rates turn a bill's dollars into tokens only once its discount is undone.
        case when rate_basis = 'list' then coalesce({{ ratio('list_amount', 'amount') }}, 1) else 1 end as list_factor,
        -- What the bill charged for stated tokens, over what our rates would: a discount lowers savings too.
        cast(case
            when has_stated_tokens and quantity > 0 and kind_rate > 0
                then least(1000000 * {{ ratio('amount', 'quantity') }} / cast(kind_rate as double), 1000)
            else 1
        end as decimal(10, 6)) as price_factor
    from left_over
)

select
    *,
    {{ scaled('our_input_rate') }} as input_rate,
    {{ scaled('our_read_rate') }} as read_rate,
    {{ scaled('our_write_rate') }} as write_rate,
    {{ scaled('our_long_write_rate') }} as long_write_rate,
    cast(case
        when not is_bill and kind = 'unitemised' then 0
        when not is_bill or is_left_in_tokens then left_quantity
        -- Unpriced calls have counted their own tokens.
        when is_not_for_tokens or is_for_unpriced_calls then 0
        when quantity is not null then round(quantity * left_share)
        else round(1000000 * {{ ratio('left_amount', 'kind_rate') }} * list_factor)
    end as bigint) as tokens,
    case
        when not (is_charged or is_bill) then 'free'
        when is_for_unpriced_calls then 'reported'
        when is_bill and (kind_rate is not null or is_not_for_tokens) then 'rates'
        when is_bill then 'reported'
        when our_input_rate is null and has_reported_cost then 'reported'
        when our_input_rate is not null and (kind_rate is not null or kind not like 'cache%') then 'rates'
        else 'none'
    end as priced_by
from shares
