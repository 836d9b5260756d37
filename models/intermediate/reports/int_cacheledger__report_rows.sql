{{ config(materialized='table') }}

with

report_rows as (
    select
        *,
        {{ shared_detail_key('day_key') }} as cover_key
    from {{ ref('int_cacheledger__finest_report_rows') }}
)

select
    -- By content, so that the order of loading never decides where a rounded cent goes.
    row_number() over (
        order by
            account, platform, report_date, is_subscription, is_bill, currency, period_start, period_end, grouped_by,
            reported_workspace, reported_key, grouped_user, model, service_tier, region, context_band, kind, source,
            default_team, uncached_tokens, read_tokens, write_tokens, long_write_tokens, output_tokens, audio_tokens,
            audio_read_tokens, web_search_count, request_count, amount, list_amount, token_count, project, rule_tags,
            sku
    ) as row_id,
    is_bill,
    is_cloud_bill,
    label_set_id,
    period_start,
    period_end,
    own_date,
    report_date,
    context_band,
    names_model,
    request_count,
    uncached_tokens,
    read_tokens,
    write_tokens,
    long_write_tokens,
    output_tokens,
    audio_tokens,
    audio_read_tokens,
    web_search_count,
    sku,
    kind,
    token_count,
    has_stated_tokens,
    currency,
    amount,
    list_amount,
    has_smaller_copy or has_smaller_rival as is_disputed,
    is_bill and coalesce(has_smaller_finished_copy, false) as is_restated,
    is_bill and case
        -- OpenAI's usage report does not count searches.
        when kind = 'web_search' then bool_or(web_search_count > 0) over (partition by day_key)
        when kind in ('capacity', 'storage') then false
        when kind = 'fee' or not names_model then bool_or(not is_bill) over (partition by day_key)
        else bool_or(not is_bill) over (partition by day_key, cover_key)
    end as has_usage_report
from report_rows
