-- What is left of each report line once the calls that it covers are taken out. Where calls exceed a report,
-- the excess has a row with no line.
{% set day = 'account, platform, report_date' %}
{% set cell = day ~ ', model_cell, owner_cell, kind_cell' %}
{% set form = key_form('api_key') %}
{% set labels = ['api_key', 'workspace', 'hides_reads', 'hides_writes', 'hides_lifetime'] %}
{% set shared = ['account', 'platform', 'report_date', 'model', 'context_id', 'input_rate', 'kind', 'quantity'] %}

with calls as (
    select
        totals.report_account as account,
        {{ listed(['platform', 'report_date', 'model', 'context_id', 'input_rate'], 'totals') }},
        {{ listed(labels, 'contexts') }},
        coverage.shares_key,
        kinds.kind,
        {{ by_kind('count') }} as quantity,
        {{ by_kind('cost') }} as amount
    from {{ ref('int_call_costs') }} as totals
    inner join {{ ref('int_contexts') }} as contexts on totals.context_id = contexts.context_id
    inner join {{ ref('int_coverage') }} as coverage on totals.context_id = coverage.context_id
    {{ cross_join_kinds() }}
    where totals.report_account is not null
),

sides as (
    select
        {{ listed(['line_id', 'is_bill', 'names_model', 'amount'] + shared, 'lines') }},
        {{ listed(labels, 'contexts') }},
        true as shares_key
    from {{ ref('int_report_lines') }} as lines
    inner join {{ ref('int_contexts') }} as contexts on lines.context_id = contexts.context_id
    where lines.kind not in ('fee', 'credit', 'storage')
        and not contexts.is_subscription
        and exists (
            select 1 from calls
            where {{ equal_on(['account', 'platform', 'report_date'], 'calls', 'lines') }}
        )
    union all
    select {{ listed(['null', 'null', 'true', 'amount'] + shared + labels + ['shares_key']) }}
    from calls
    where quantity > 0 or amount > 0
),

-- The two sides are compared in the finest detail that both have.
models as (
    select
        *,
        case
            when bool_and(names_model) over (partition by {{ day }}, kind = 'web_search')
                and bool_and(names_model or kind != 'unitemised') over whole_day
                then model
        end as model_cell,
        line_id is not null or api_key is not null and (
            count(line_id) over (partition by {{ day }}, api_key) > 0
            or (shares_key and min({{ form }}) over whole_day = max({{ form }}) over whole_day)
        ) as has_reported_key,
        line_id is not null or workspace is not null and count(line_id) over (partition by {{ day }}, workspace) > 0
            as has_reported_workspace
    from sides
    window whole_day as (partition by {{ day }})
),

cells as (
    select
        *,
        case
            when bool_and(has_reported_key) over model_day then api_key
            when bool_and(has_reported_workspace) over model_day then workspace
        end as owner_cell,
        case
            when bool_or(kind = 'unitemised') over model_day and bool_and(is_bill) over model_day then 'all'
            when kind != 'uncached_input' and kind not like 'cache%' then kind
            when bool_or(hides_reads) over model_day then 'input'
            when kind = 'cache_read' then kind
            when bool_or(hides_writes) over model_day then 'input'
            when bool_or(hides_lifetime) over model_day and kind like 'cache_write%' then 'cache_write'
            else kind
        end as kind_cell
    from models
    window model_day as (partition by {{ day }}, model_cell)
),

-- Usage reports are compared in tokens and bills in dollars.
units as (
    select
        *,
        coalesce(bool_and(is_bill) over (partition by {{ cell }}), false) or kind = 'unitemised' as is_in_dollars
    from cells
),

sized as (
    select
        *,
        {{ money('coalesce(case when is_in_dollars then amount else quantity end, 0)') }}
        * case when line_id is null then -1 else 1 end as size
    from units
    where is_in_dollars or not coalesce(is_bill, false)
),

compared as (
    select
        *,
        sum(size) over cell as difference,
        -- The difference goes to the lines that calls at the same rate do not explain, such as an unlogged batch.
        {{ money('greatest(size, 0) * coalesce(' ~ ratio(
            'greatest(sum(size) over same_rate, 0)', 'sum(greatest(size, 0)) over same_rate'
        ) ~ ', 0)') }} as unexplained,
        case when is_in_dollars then {{ rounding_usd('count(line_id) over cell') }} else 0 end as tolerance,
        count(*) over cell > count(line_id) over cell as has_calls,
        bool_or(not is_bill) over (partition by {{ day }}) as has_usage_report,
        count(line_id) over cell as line_count
    from sized
    window cell as (partition by {{ cell }}), same_rate as (partition by {{ cell }}, model, kind, input_rate)
)

select
    {{ listed(['line_id', 'context_id', 'report_date']) }},
    case
        when difference <= tolerance then {{ money(0) }}
        when is_in_dollars then {{ share('difference', 'unexplained', cell, 'line_id') }}
        else {{ money(share('difference', 'unexplained', cell, 'line_id', 'bigint')) }}
    end as remainder
from compared
where line_id is not null and has_calls
union all
select distinct {{ listed(['line_id', 'context_id', 'report_date', money('null')]) }}
from compared
where line_id is null and difference < -tolerance and has_usage_report is not null
    and kind_cell not in ('request', 'audio', 'audio_read', 'unitemised')
    and (line_count > 0 or has_usage_report or amount > {{ rounding_usd(1) }})
    -- Not every usage report counts searches.
    and (line_count > 0 or kind != 'web_search')
