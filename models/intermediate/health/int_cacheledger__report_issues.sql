with

usage as (
    select * from {{ ref('int_cacheledger__usage') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

limits as (
    select * from {{ ref('stg_cacheledger__alert_settings') }}
),

report_rows as (
    select
        report_rows.report_date,
        report_rows.kind,
        report_rows.currency,
        report_rows.amount,
        report_rows.is_disputed,
        report_rows.is_restated,
        report_rows.has_usage_report,
        labels.source,
        labels.platform,
        labels.account,
        labels.model,
        max(labels.account) over (partition by labels.platform, report_rows.report_date) as named_account
    from {{ ref('int_cacheledger__report_rows') }} as report_rows
    inner join labels on report_rows.label_set_id = labels.label_set_id
),

-- A usage report silences the bill for the same model and day, even if it holds only part of that usage.
silenced_bills as (
    select
        platform,
        account,
        report_date,
        model,
        min(source) as source,
        sum(amount) as billed_usd
    from report_rows
    where has_usage_report and currency = 'USD' and kind not in ('fee', 'capacity', 'credit', 'web_search')
    group by platform, account, report_date, model
),

short_reports as (
    select
        bills.source,
        bills.model,
        bills.report_date
    from silenced_bills as bills
    cross join limits
    inner join usage
        on bills.platform = usage.platform
        and bills.account = usage.report_account
        and bills.report_date = usage.report_date
    where usage.origin != 'bill' and bills.model in (usage.model, 'unknown')
    group by bills.account, bills.platform, bills.source, bills.model, bills.report_date, bills.billed_usd
    having sum(usage.unpriced_tokens) = 0
        and bills.billed_usd - sum(usage.cost_usd)
        > greatest(max(limits.least_usd), cast(bills.billed_usd as double) * max(limits.bill_gap))
),

findings as (
    select
        case when is_restated then 'bills_disagree' else 'exports_disagree' end as issue,
        source,
        model as subject,
        report_date,
        1 as record_count
    from report_rows
    where is_disputed
    union all
    select
        'account_missing' as issue,
        source,
        source || ' on ' || platform as subject,
        report_date,
        1 as record_count
    from report_rows
    where account = '' and named_account != ''
    union all
    select
        'other_currency' as issue,
        source,
        currency as subject,
        report_date,
        1 as record_count
    from report_rows
    where currency != 'USD'
    union all
    select
        'bill_beyond_usage' as issue,
        source,
        model as subject,
        report_date,
        null as record_count
    from short_reports
    union all
    select
        'calls_beyond_report' as issue,
        labels.source,
        labels.model as subject,
        excess.report_date,
        null as record_count
    from {{ ref('int_cacheledger__report_remainders') }} as excess
    inner join labels on excess.label_set_id = labels.label_set_id
    where excess.line_id is null
    union all
    select
        'account_assumed' as issue,
        labels.source,
        labels.model || ' in account ' || coverage.report_account as subject,
        null as report_date,
        null as record_count
    from {{ ref('int_cacheledger__coverage') }} as coverage
    inner join labels on coverage.label_set_id = labels.label_set_id
    where coverage.is_account_assumed and labels.coverage_source is not null
    union all
    select
        'undecided_overlap' as issue,
        source,
        report_source as subject,
        report_date,
        request_count as record_count
    from {{ ref('int_cacheledger__undecided_overlaps') }}
    union all
    select
        case choice
            when 'only_fit' then 'provider_key_chosen'
            when 'same_team' then 'provider_key_unknown'
            when 'undecided' then 'undecided_key'
        end as issue,
        source,
        api_key as subject,
        null as report_date,
        null as record_count
    from {{ ref('int_cacheledger__route_keys') }}
    where choice != 'declared'
    union all
    select
        'bill_replaced' as issue,
        files.source,
        files.path as subject,
        case when ends.is_first then replaced.first_date else replaced.last_date end as report_date,
        null as record_count
    from {{ ref('stg_cacheledger__replaced_bills') }} as replaced
    inner join {{ ref('stg_cacheledger__files') }} as files on replaced.file_id = files.file_id
    cross join (values (true), (false)) as ends (is_first)
    where replaced.earlier_amount != replaced.later_amount
)

select
    issue,
    source,
    subject,
    report_date as usage_date,
    cast(sum(record_count) as bigint) as record_count
from findings
group by issue, source, subject, report_date
