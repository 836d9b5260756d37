with usage as (
    select
        usage.*,
        {{ listed(['source', 'is_known_model', 'quirk'], 'contexts') }},
        {{ listed(['hides_reads', 'hides_writes', 'hides_lifetime'], 'contexts') }},
        usage.unpriced_tokens > 0 as is_unpriced,
        contexts.reported_model is not null as names_model,
        contexts.service_tier || ', ' || contexts.region as variant,
        coalesce(
            'api_key ' || contexts.api_key, 'workspace ' || contexts.workspace, 'project ' || contexts.project,
            'user ' || contexts.user_name, 'source ' || contexts.source
        ) as owner,
        usage.total_input_tokens + usage.output_tokens as tokens
    from {{ ref('int_usage') }} as usage
    inner join {{ ref('int_contexts') }} as contexts on usage.context_id = contexts.context_id
),

report_rows as (
    select
        report_rows.*,
        {{ listed(['source', 'platform', 'account', 'model'], 'contexts') }},
        max(contexts.account) over (partition by contexts.platform, report_rows.report_date) as named_account
    from {{ ref('int_report_rows') }} as report_rows
    inner join {{ ref('int_contexts') }} as contexts on report_rows.context_id = contexts.context_id
),

-- A usage report silences the bill for the same model and day, even if it holds only part of that usage.
silenced_bills as (
    select
        {{ listed(['platform', 'account', 'report_date', 'model']) }},
        min(source) as source,
        sum(amount) as billed_usd
    from report_rows
    where has_usage_report and currency = 'USD' and kind not in ('fee', 'credit', 'web_search')
    group by platform, account, report_date, model
),

short_reports as (
    select {{ listed(['source', 'model', 'report_date'], 'bills') }}
    from silenced_bills as bills
    cross join {{ source('raw', 'alert_settings') }} as limits
    left join usage
        on bills.platform = usage.platform and bills.account = usage.report_account
        and bills.report_date = usage.report_date and bills.model in (usage.model, 'unknown')
        and usage.origin != 'bill'
    group by bills.account, bills.platform, bills.source, bills.model, bills.report_date, bills.billed_usd
    having sum(usage.unpriced_tokens) = 0
        and bills.billed_usd - sum(usage.cost_usd)
        > greatest(max(limits.least_usd), cast(bills.billed_usd as double) * max(limits.bill_gap))
),

copies as (
    select
        *,
        row_number() over (partition by source, content_digest, size order by file_id) as copy_number
    from {{ source('raw', 'files') }}
),

-- A copy of a file has the same faults, and is not listed again.
files as (
    select * from copies
    where copy_number = 1 or content_digest = ''
),

cited as (
    select distinct source from {{ ref('int_rates') }}
    where source like 'prices.csv%'
),

-- noqa: disable=LT09,LT14
findings as (
    {% for issue, subject, condition in [
        ("'model_missing'", 'source', 'is_unpriced and not names_model'),
        ("'unknown_model'", 'model', 'is_unpriced and names_model and not is_known_model'),
        ("'missing_rate'", "model || ' on ' || platform || ' (' || variant || ')'", 'is_unpriced and is_known_model'),
        ("'missing_fee_rate'", "model || ' on ' || platform", 'has_unpriced_fee'),
        ("'unassigned'", 'owner', "team = 'unassigned'"),
        ('quirk', 'model', 'quirk is not null'),
        ("'writes_hidden'", 'model', 'hides_writes and not hides_reads and is_known_model'),
        ("'write_lifetime_hidden'", 'model', 'hides_lifetime and cache_write_tokens > 0'),
        ("'rate_uncertain'", 'model',
            "is_estimate and origin in ('report', 'remainder') and not (hides_writes or hides_lifetime)"),
        ("'tokens_from_bill'", 'model', "origin = 'bill'")
    ] %}
        select {{ issue }} as issue, source, {{ subject }} as subject, usage_date, request_count as record_count, tokens
        from usage
        where {{ condition }}
        union all
    {% endfor %}
    select 'storage_until_expiry', contexts.source, contexts.model, caches.usage_date, null, null
    from {{ ref('int_cache_storage') }} as caches
    inner join {{ ref('int_contexts') }} as contexts on caches.context_id = contexts.context_id
    where caches.is_until_expiry
    union all
    select 'exports_disagree', source, model, report_date, 1, null from report_rows where is_disputed
    union all
    select 'account_missing', source, source || ' on ' || platform, report_date, 1, null
    from report_rows
    where account = '' and named_account != ''
    union all
    select 'bill_beyond_usage', source, model, report_date, null, null from short_reports
    union all
    select 'other_currency', source, currency, report_date, 1, null from report_rows where currency != 'USD'
    union all
    select 'calls_beyond_report', contexts.source, contexts.model, excess.report_date, null, null
    from {{ ref('int_report_remainders') }} as excess
    inner join {{ ref('int_contexts') }} as contexts on excess.context_id = contexts.context_id
    where excess.line_id is null
    union all
    select 'undecided_overlap', source, report_source, report_date, request_count, null from {{ ref('int_overlaps') }}
    union all
    select 'unread_file', source, path || ': ' || problem, null, null, null from files where is_failure
    union all
    select
        'rejected_records', files.source,
        files.path || ', line ' || cast(min(rejected.line) as varchar) || ': '
        || min_by(rejected.reason, rejected.line),
        null, count(*), null
    from {{ source('raw', 'rejected_records') }} as rejected
    inner join files on rejected.file_id = files.file_id
    group by files.source, files.path
    union all
    select 'unused_price_line', null, 'prices.csv, line ' || cast(line as varchar), null, 1, null
    from {{ source('raw', 'user_prices') }} as lines
    where
        not exists (
            select 1 from cited
            where strpos(cited.source || ' ', ' ' || cast(lines.line as varchar) || ' ') > 0
        )
)
-- noqa: enable=LT09,LT14

select
    findings.issue,
    remedies.severity,
    findings.source,
    findings.subject,
    min(findings.usage_date) as first_date,
    max(findings.usage_date) as last_date,
    {{ sums(['record_count', 'tokens']) }},
    remedies.meaning,
    remedies.remedy
from findings
left join {{ ref('issue_remedies') }} as remedies on findings.issue = remedies.issue
group by findings.issue, remedies.severity, findings.source, findings.subject, remedies.meaning, remedies.remedy
