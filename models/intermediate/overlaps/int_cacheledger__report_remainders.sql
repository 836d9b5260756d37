{{ config(materialized='table') }}

with

-- Usage reports are compared in tokens, and so are bills that state them, since a discount then changes nothing.
units as (
    select
        *,
        coalesce(
            bool_and(is_bill) over same_group
            and (not bool_and(has_stated_tokens) over same_group or group_kind = 'all'), false
        ) or kind = 'unitemised' as is_in_dollars
    from {{ ref('int_cacheledger__overlap_groups') }}
    window same_group as (partition by group_key)
),

sized as (
    select
        *,
        cast(coalesce(case when is_in_dollars then amount else quantity end, 0) as decimal(38, 14))
        * case when line_id is null then -1 else 1 end as size
    from units
    where is_in_dollars or has_stated_tokens or not coalesce(is_bill, false)
),

compared as (
    select
        *,
        sum(size) over same_group as difference,
        greatest(sum(size) over same_rate, 0) as unexplained_at_rate,
        sum(greatest(size, 0)) over same_rate as reported_at_rate,
        -- Bills are rounded to the cent, row by row.
        case when is_in_dollars then 0.005 * count(line_id) over same_group else 0 end as tolerance,
        count(*) over same_group > count(line_id) over same_group as has_calls,
        bool_or(not is_bill) over (partition by day_key) as has_usage_report,
        count(line_id) over same_group as line_count
    from sized
    window same_group as (partition by group_key), same_rate as (partition by group_key, model, kind, input_rate)
),

-- The difference goes to the lines that calls at the same rate do not explain, such as an unlogged batch.
lines as (
    select
        *,
        cast(greatest(size, 0) * coalesce({{ ratio('unexplained_at_rate', 'reported_at_rate') }}, 0) as decimal(38, 14))
            as weight
    from compared
    where line_id is not null and has_calls
)

select
    line_id,
    label_set_id,
    report_date,
    group_key,
    is_bill,
    is_in_dollars,
    case
        when difference <= tolerance then 0
        when is_in_dollars then {{ share('difference', 'weight', 'group_key', 'line_id') }}
        else {{ share('difference', 'weight', 'group_key', 'line_id', 'bigint') }}
    end as remainder
from lines

union all

select distinct
    line_id,
    label_set_id,
    report_date,
    null as group_key,
    null as is_bill,
    null as is_in_dollars,
    null as remainder
from compared
where line_id is null
    and difference < -tolerance
    and has_usage_report is not null
    and group_kind not in ('request', 'audio', 'audio_read', 'unitemised')
    and (line_count > 0 or has_usage_report or amount > 0.005)
    -- Not every usage report counts searches.
    and (line_count > 0 or kind != 'web_search')
