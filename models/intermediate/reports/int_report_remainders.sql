-- What is left of each report line once the calls that it covers are taken out. Where calls exceed a report,
-- the excess has a row with no line.
{% set day = 'account, platform, report_date' %}
{% set cell = day ~ ', model_cell, key_cell, kind_cell' %}
{% set inputs = "('uncached_input', 'cache_write_short', 'cache_write_long')" %}

with calls as (
    select
        totals.report_account as account,
        totals.platform,
        totals.report_date,
        totals.model,
        totals.context_id,
        contexts.api_key,
        contexts.hides_writes,
        contexts.hides_lifetime,
        kinds.kind,
        {{ by_kind('count') }} as quantity,
        {{ by_kind('cost') }} as amount
    from {{ ref('int_call_costs') }} as totals
    inner join {{ ref('int_contexts') }} as contexts on totals.context_id = contexts.context_id
    {{ cross_join_kinds() }}
    where totals.report_account is not null
),

sides as (
    select
        line_id, {{ day }}, model, context_id, api_key, kind, quantity, amount, is_bill,
        not names_model as hides_model,
        is_bill and kind = 'unitemised' as hides_kind,
        false as hides_writes,
        false as hides_lifetime
    from {{ ref('int_report_lines') }} as lines
    where kind not in ('fee', 'credit', 'storage') and exists (
        select 1 from calls
        where calls.account = lines.account and calls.platform = lines.platform and calls.report_date = lines.report_date
    )
    union all
    select
        null, {{ day }}, model, context_id, api_key, kind, quantity, amount, null, false, false, hides_writes, hides_lifetime
    from calls
    where quantity > 0 or amount > 0
),

-- The two sides are compared in the finest detail that both have.
models as (
    select
        *,
        case when not bool_or(hides_model) over (partition by {{ day }}, kind = 'web_search')
            and not bool_or(hides_model and hides_kind) over (partition by {{ day }}) then model end as model_cell,
        api_key is not null and count(line_id) over (partition by {{ day }}, api_key) > 0 as is_key_reported
    from sides
),

cells as (
    select
        *,
        case when bool_and(is_key_reported or line_id is not null) over model_day then api_key end as key_cell,
        case
            when bool_or(hides_kind) over model_day then 'all'
            when bool_or(hides_writes) over model_day and kind in {{ inputs }} then 'input'
            when bool_or(hides_lifetime) over model_day and kind like 'cache_write%' then 'cache_write'
            else kind
        end as kind_cell
    from models
    window model_day as (partition by {{ day }}, model_cell)
),

-- Usage reports are compared in tokens and bills in dollars.
units as (
    select *, coalesce(bool_and(is_bill) over (partition by {{ cell }}), false) as is_in_dollars from cells
),

sized as (
    select
        *,
        {{ money("coalesce(case when is_in_dollars or kind = 'unitemised' then amount else quantity end, 0)") }} as size
    from units
    where line_id is null or is_bill = is_in_dollars
),

compared as (
    select
        *,
        sum(case when line_id is null then -size else size end) over cell as difference,
        case when is_in_dollars then {{ rounding_usd('count(line_id) over cell') }} else 0 end as tolerance,
        count(*) over cell > count(line_id) over cell as has_calls,
        bool_or(not is_bill) over (partition by {{ day }}) as has_usage_report,
        count(line_id) over cell as line_count
    from sized
    window cell as (partition by {{ cell }})
)

select
    line_id,
    context_id,
    report_date,
    case
        when difference <= tolerance then {{ money(0) }}
        when is_in_dollars or kind = 'unitemised' then {{ share('difference', 'size', cell, 'line_id') }}
        else {{ money(share('difference', 'size', cell, 'line_id', 'bigint')) }}
    end as remainder
from compared
where line_id is not null and has_calls
union all
select distinct null, context_id, report_date, {{ money('null') }}
from compared
where line_id is null and difference < -tolerance
    and kind not in ('request', 'audio', 'audio_read', 'unitemised')
    and (line_count > 0 or has_usage_report or amount > {{ rounding_usd(1) }})
    and has_usage_report is not null
