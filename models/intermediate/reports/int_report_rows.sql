-- The rows of usage reports and bills that count, when several exports tell of the same usage.
{% set shared = ['file_id', 'load_id', 'context_id', 'period_start', 'period_end', 'own_date', 'grouped_by', 'context_band'] %}
{% set day = 'account, platform, report_date, is_subscription' %}
{% set family_day = day ~ ', is_bill, currency' %}
{% set identity = family_day ~ ', period_start, period_end, grouped_by, workspace, api_key, grouped_user, model, '
    ~ 'service_tier, region, context_band, kind' %}
{% set cell = family_day ~ ', rival_api_key, rival_workspace, rival_model' %}

with records as (
    select
        {{ listed(shared + counts()) }},
        request_count,
        false as is_bill,
        '' as kind,
        'USD' as currency,
        reported_cost_usd as amount,
        {{ money('null') }} as list_amount,
        cast(null as bigint) as token_count,
        {{ money('uncached_tokens + read_tokens + write_tokens + output_tokens') }} as size
    from {{ ref('stg_usage_buckets') }}
    union all
    select
        {{ listed(shared) }},
        {% for _ in counts() %} 0, {% endfor %}
        null, true, kind, currency, amount, list_amount, token_count, abs(amount)
    from {{ ref('stg_billed_costs') }}
),

described as (
    select
        records.*,
        {{ listed(['source', 'account', 'platform', 'model', 'api_key', 'workspace'], 'contexts') }},
        {{ listed(['service_tier', 'region', 'is_subscription', 'default_team'], 'contexts') }},
        coalesce(records.own_date, {{ report_date(span_of(epoch_ms('records.period_start'))) }}) as report_date,
        {{ epoch_ms('records.period_end') }} - {{ epoch_ms('records.period_start') }} as width_ms,
        case when records.grouped_by like '%user%' then contexts.user_name end as grouped_user,
        contexts.reported_model is not null as names_model,
        records.grouped_by like '%model%' as has_model,
        records.grouped_by like '%api_key_id%' as has_api_key_id,
        records.grouped_by like '%api_key_name%' or contexts.has_key_name as has_api_key_name,
        records.grouped_by like '%workspace_id%' as has_workspace_id,
        records.grouped_by like '%workspace_name%' or contexts.has_workspace_name as has_workspace_name
    from records
    inner join {{ ref('int_contexts') }} as contexts on records.context_id = contexts.context_id
    {{ join_report_date(span_of(epoch_ms('records.period_start'))) }}
),

-- First the same row in several exports. Rows repeated inside one export add up.
exports as (
    select
        *,
        sum(size) over export as export_size,
        sum(3 * read_tokens + 5 * write_tokens + 7 * output_tokens + long_write_tokens) over export as export_content
    from described
    window export as (partition by {{ identity }}, file_id, load_id)
),

best_exports as (
    select * from (
        select
            *,
            min(export_size) over (partition by {{ identity }}) as least_export_size,
            dense_rank() over (
                partition by {{ identity }}
                order by export_size desc, source asc, export_content desc, default_team asc, file_id asc, load_id asc
            ) as export_rank
        from exports
    ) as ranked
    where export_rank = 1
),

-- Then the same day told in other buckets or other dimensions.
cells as (
    select *, {{ comparable('rival', family_day) }} from best_exports
),

schemes as (
    select *, sum(size) over (partition by {{ cell }}, width_ms, grouped_by) as scheme_size from cells
),

best_schemes as (
    select * from (
        select
            *,
            min(scheme_size) over (partition by {{ cell }}) as least_scheme_size,
            count(*) over (partition by {{ cell }}) as cell_row_count,
            dense_rank() over (
                partition by {{ cell }} order by scheme_size desc, width_ms asc, length(grouped_by) desc, grouped_by asc
            ) as scheme_rank
        from schemes
    ) as ranked
    where scheme_rank = 1
),

-- Last, bills beside usage reports.
covers as (
    select *, {{ comparable('cover', day) }} from best_schemes
)

select
    row_number() over (
        order by {{ identity }}, source, default_team, {{ listed(counts()) }}, request_count, amount
    ) as row_id,
    {{ listed(shared[2:] + counts()) }},
    {{ listed(['request_count', 'is_bill', 'kind', 'currency', 'amount', 'list_amount', 'token_count']) }},
    report_date,
    names_model,
    least_export_size < export_size
    or scheme_size - least_scheme_size > case when is_bill then {{ rounding_usd('cell_row_count') }} else 0 end
        as is_disputed,
    is_bill and case
        when names_model
            then bool_or(not is_bill) over (partition by {{ day }}, cover_api_key, cover_workspace, cover_model)
        else bool_or(not is_bill) over (partition by {{ day }})
    end as has_usage_report
from covers
