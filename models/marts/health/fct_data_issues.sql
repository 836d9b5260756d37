with

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

remedies as (
    select * from {{ ref('cacheledger__issue_remedies') }}
),

findings as (
    select
        issue,
        source,
        subject,
        usage_date as first_date,
        usage_date as last_date,
        record_count,
        tokens
    from {{ ref('int_cacheledger__usage_issues') }}
    union all
    select
        issue,
        source,
        subject,
        usage_date as first_date,
        usage_date as last_date,
        record_count,
        null as tokens
    from {{ ref('int_cacheledger__report_issues') }}
    union all
    select
        issue,
        source,
        subject,
        null as first_date,
        null as last_date,
        record_count,
        null as tokens
    from {{ ref('int_cacheledger__file_issues') }}
    union all
    select
        issue,
        source,
        sku || ': ' || {{ dollars('billed_usd') }} as subject,
        first_date,
        last_date,
        record_count,
        tokens
    from {{ ref('int_cacheledger__sku_issues') }}
    union all
    select
        'storage_until_expiry' as issue,
        labels.source,
        labels.model as subject,
        caches.usage_date as first_date,
        caches.usage_date as last_date,
        null as record_count,
        null as tokens
    from {{ ref('int_cacheledger__cache_storage') }} as caches
    inner join labels on caches.label_set_id = labels.label_set_id
    where caches.is_until_expiry
    union all
    select
        'source_cost_differs' as issue,
        source,
        subject || ': the source says ' || {{ dollars('stated_cost_usd') }}
        || ', and our rates ' || {{ dollars('cost_usd') }} as subject,
        first_date,
        last_date,
        record_count,
        null as tokens
    from {{ ref('int_cacheledger__cost_gaps') }}
    union all
    select
        'fingerprint_keys_differ' as issue,
        source,
        workload as subject,
        first_date,
        last_date,
        record_count,
        null as tokens
    from {{ ref('int_cacheledger__key_issues') }}
    union all
    select
        'calls_merged' as issue,
        twins.source,
        'also in ' || twins.original_source as subject,
        cast(twins.started_at as date) as first_date,
        cast(twins.started_at as date) as last_date,
        1 as record_count,
        null as tokens
    from {{ ref('int_cacheledger__twin_calls') }} as twins
    inner join {{ ref('int_cacheledger__repeated_ids') }} as ids on twins.record_hash = ids.record_hash
    where ids.call_hash != ids.record_hash
)

select
    findings.issue,
    remedies.severity,
    findings.source,
    findings.subject,
    min(findings.first_date) as first_date,
    max(findings.last_date) as last_date,
    cast(sum(findings.record_count) as bigint) as record_count,
    cast(sum(findings.tokens) as bigint) as tokens,
    remedies.meaning,
    remedies.remedy
from findings
left join remedies on findings.issue = remedies.issue
group by findings.issue, remedies.severity, findings.source, findings.subject, remedies.meaning, remedies.remedy
