with

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

report_dates as (
    select * from {{ ref('int_cacheledger__report_dates') }}
),

records as (
    select
        *,
        {{ epoch_ms('period_start') }} as start_ms,
        {{ epoch_ms('period_end') }} as end_ms,
        {{ span_of(epoch_ms('period_start')) }} as span
    from {{ ref('int_cacheledger__report_records') }}
),

described as (
    select
        records.is_bill,
        records.is_cloud_bill,
        records.file_id,
        records.load_id,
        records.written_ms,
        records.end_ms,
        records.label_set_id,
        records.period_start,
        records.period_end,
        records.own_date,
        records.grouped_by,
        records.context_band,
        records.request_count,
        records.uncached_tokens,
        records.read_tokens,
        records.write_tokens,
        records.long_write_tokens,
        records.output_tokens,
        records.audio_tokens,
        records.audio_read_tokens,
        records.web_search_count,
        records.sku,
        records.kind,
        records.token_count,
        records.has_stated_tokens,
        records.project,
        records.rule_tags,
        records.currency,
        records.amount,
        records.list_amount,
        case
            when records.is_bill then abs(records.amount)
            else records.uncached_tokens + records.read_tokens + records.write_tokens + records.output_tokens
        end as size,
        labels.source,
        labels.account,
        labels.platform,
        labels.model,
        labels.api_key,
        labels.workspace,
        labels.default_team,
        labels.reported_key,
        labels.reported_workspace,
        labels.service_tier,
        labels.region,
        labels.is_subscription,
        coalesce(records.own_date, report_dates.report_date, {{ date_of_span('records.span') }}) as report_date,
        -- A cloud's bill has hourly and monthly lines side by side.
        case when records.is_cloud_bill then 0 else records.end_ms - records.start_ms end as width_ms,
        -- Days that begin at different hours are different ways to cut the same time.
        case when records.own_date is null or records.is_cloud_bill then 0 else records.start_ms % 86400000 end
            as phase_ms,
        case when records.grouped_by like '%user%' then labels.user_name end as grouped_user,
        labels.reported_model is not null as names_model,
        -- Some bills put a model on searches and fees, and some do not.
        case when records.kind in ('web_search', 'fee', 'capacity') then records.kind else labels.model end as item,
        records.grouped_by like '%model%' as has_model,
        records.grouped_by like '%api_key_id%' as has_key_id,
        -- Claude Code's report names a user instead of the key that other reports show for the same usage.
        (records.grouped_by like '%api_key_name%' and (labels.api_key is not null or labels.agent is null))
        or labels.has_key_name as has_key_name,
        records.grouped_by like '%workspace_id%' as has_workspace_id,
        records.grouped_by like '%workspace_name%' or labels.has_workspace_name as has_workspace_name
    from records
    inner join labels on records.label_set_id = labels.label_set_id
    left join report_dates on labels.platform = report_dates.platform and records.span = report_dates.span
),

days as (
    select
        *,
        {{ hash_key(['account', 'platform', 'report_date', 'is_subscription']) }} as day_key,
        -- Usage reports are compared with usage reports, and bills with bills in their currency.
        {{ hash_key(['account', 'platform', 'report_date', 'is_subscription', 'is_bill', 'currency']) }} as rivals_key
    from described
)

select
    *,
    {{ hash_key(['rivals_key', 'period_start', 'period_end', 'grouped_by']) }} as period_key,
    -- Two rows are the same row if they have the same product and owner.
    {{ hash_key([
        'rivals_key', 'period_start', 'period_end', 'grouped_by', 'grouped_user', 'model', 'service_tier', 'region',
        'context_band', 'kind'
    ]) }} as product_key,
    {{ hash_key(['account', 'platform', 'workspace', 'reported_key']) }} as owner_key,
    -- A weighted sum, which is likely to differ wherever one of the figures does.
    uncached_tokens + 4 * read_tokens + 9 * write_tokens + 16 * long_write_tokens + 25 * output_tokens
    + 36 * audio_tokens + 49 * audio_read_tokens + 64 * web_search_count + 81 * coalesce(request_count, 0)
    + 100 * coalesce(amount, 0) + 121 * coalesce(list_amount, 0) + 144 * coalesce(token_count, 0) as checksum
from days
