-- The rows of usage reports and bills that count, when several exports tell of the same usage.
{% set kept = ['context_id', 'period_start', 'period_end', 'own_date', 'context_band'] %}
{% set content = counts() + ['request_count', 'amount', 'list_amount', 'token_count'] %}
{% set shared = ['file_id', 'load_id', 'grouped_by'] + kept %}
{% set day = 'account, platform, report_date, is_subscription' %}
{% set family_day = day ~ ', is_bill, currency' %}
{% set identity = family_day ~ ', period_start, period_end, grouped_by, reported_workspace, reported_key, '
    ~ 'grouped_user, model, service_tier, region, context_band, kind' %}
{% set cell = family_day ~ ', stretch_start, rival_api_key, rival_workspace, rival_item' %}
{% set in_time = 'partition by ' ~ family_day ~ ' order by period_start' %}
{% set scheme = 'width_ms, phase_ms, grouped_by' %}
with records as (
    select
        {{ listed(shared + counts() + ['request_count']) }},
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
        {{ listed(shared + ['0'] * (counts() | length) + ['null']) }},
        true as is_bill,
        {{ listed(['kind', 'currency', 'amount', 'list_amount', 'token_count']) }},
        abs(amount) as size
    from {{ ref('stg_billed_costs') }}
),

described as (
    select
        records.*,
        {{ listed(['source', 'account', 'platform', 'model', 'api_key', 'workspace', 'default_team'], 'contexts') }},
        {{ listed(['reported_key', 'reported_workspace', 'service_tier', 'region', 'is_subscription'], 'contexts') }},
        coalesce(records.own_date, {{ report_date(span_of(epoch_ms('records.period_start'))) }}) as report_date,
        {{ epoch_ms('records.period_end') }} - {{ epoch_ms('records.period_start') }} as width_ms,
        case when records.grouped_by like '%user%' then contexts.user_name end as grouped_user,
        contexts.reported_model is not null as names_model,
        -- Some bills put a model on searches and fees, and some do not.
        case when records.kind in ('web_search', 'fee') then records.kind else contexts.model end as item,
        records.grouped_by like '%model%' as has_model,
        records.grouped_by like '%api_key_id%' as has_api_key_id,
        -- Claude Code's report names a user instead of the key that other reports show for the same usage.
        records.grouped_by like '%api_key_name%' and (contexts.api_key is not null or contexts.agent is null)
        or contexts.has_key_name as has_api_key_name,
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
        -- Only a tie-break, so that the order of loading never decides between exports of one size.
        sum({{ fingerprint(content) }}) over export as export_content,
        -- Days that begin at different hours are different ways to cut the same time.
        case when own_date is null then 0 else {{ epoch_ms('period_start') }} % 86400000 end as phase_ms
    from described
    window export as (partition by {{ identity }}, file_id, load_id)
),

ranked_exports as (
    select
        *,
        min(export_size) over (partition by {{ identity }}) < export_size as has_smaller_copy,
        dense_rank() over (
            partition by {{ identity }}
            order by export_size desc, source asc, export_content desc, default_team asc, file_id asc, load_id asc
        ) as export_rank
    from exports
),

-- Then the same stretch of time told in other buckets or other dimensions. Buckets that overlap form one stretch.
stretches as (
    select
        {{ listed([family_day, 'period_start']) }},
        max(case when coalesce(reached <= period_start, true) then period_start end) over ({{ in_time }})
            as stretch_start
    from (
        select
            {{ listed([family_day, 'period_start']) }},
            max(max(period_end)) over ({{ in_time }} rows between unbounded preceding and 1 preceding) as reached
        from described
        group by {{ family_day }}, period_start
    ) as starts
),

cells as (
    select
        *,  -- noqa: RF02
        {{ comparable('rival', family_day) }}
    from ranked_exports
    inner join stretches using ({{ family_day }}, period_start)
    where ranked_exports.export_rank = 1
),

schemes as (
    select
        *,
        sum(size) over (partition by {{ cell }}, {{ scheme }}) as scheme_size,
        case when is_bill then {{ rounding_usd('count(*) over (partition by ' ~ cell ~ ')') }} else 0 end as tolerance
    from cells
),

sized_schemes as (
    select
        *,
        max(scheme_size) over (partition by {{ cell }}) - scheme_size <= tolerance as is_largest,
        scheme_size - min(scheme_size) over (partition by {{ cell }}) > tolerance as has_smaller_rival
    from schemes
),

ranked_schemes as (
    select
        *,
        -- Of those that agree, the one with the most detail.
        dense_rank() over (
            partition by {{ cell }} order by is_largest desc, width_ms asc, length(grouped_by) desc, {{ scheme }}
        ) as scheme_rank
    from sized_schemes
),

-- Last, bills beside usage reports.
covers as (
    select
        *,
        {{ comparable('cover', day) }}
    from ranked_schemes
    where scheme_rank = 1
)

select
    row_number() over (order by {{ identity }}, source, default_team, {{ listed(content) }}) as row_id,
    {{ listed(kept + content + ['is_bill', 'kind', 'currency', 'report_date', 'names_model']) }},
    has_smaller_copy or has_smaller_rival as is_disputed,
    is_bill and case
        -- OpenAI's usage report does not count searches.
        when kind = 'web_search' then bool_or(web_search_count > 0) over (partition by {{ day }})
        when kind = 'fee' or not names_model then bool_or(not is_bill) over (partition by {{ day }})
        else bool_or(not is_bill) over (partition by {{ day }}, cover_api_key, cover_workspace, cover_item)
    end as has_usage_report
from covers
