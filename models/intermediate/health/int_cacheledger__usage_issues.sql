with

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

usage as (
    select
        usage.origin,
        usage.part_key,
        usage.usage_date,
        usage.request_count,
        usage.team,
        usage.model,
        usage.platform,
        usage.cache_write_tokens,
        usage.is_estimate,
        usage.hides_lifetime,
        usage.has_unpriced_fee,
        usage.total_input_tokens + usage.output_tokens as tokens,
        usage.unpriced_tokens > 0 as is_unpriced,
        labels.source,
        labels.is_known_model,
        labels.quirk,
        labels.hides_reads,
        labels.hides_writes,
        labels.hides_region,
        labels.hides_read_rate,
        labels.is_rate_assumed,
        labels.reported_model is not null as names_model,
        labels.service_tier || ', ' || labels.region as variant,
        coalesce(
            'api_key ' || labels.api_key, 'workspace ' || labels.workspace, 'project ' || labels.project,
            'user ' || labels.user_name, 'source ' || labels.source
        ) as owner
    from {{ ref('int_cacheledger__usage') }} as usage
    inner join labels on usage.label_set_id = labels.label_set_id
),

-- Every part is held against every issue that has a remedy.
issues as (
    select issue from {{ ref('cacheledger__issue_remedies') }}
    union distinct
    select quirk from labels
)

select
    usage.origin,
    usage.part_key,
    issues.issue,
    usage.source,
    case issues.issue
        when 'model_missing' then usage.source
        when 'missing_rate' then usage.model || ' on ' || usage.platform || ' (' || usage.variant || ')'
        when 'region_unknown' then usage.source || ' on ' || usage.platform
        when 'missing_fee_rate' then usage.model || ' on ' || usage.platform
        when 'unassigned' then usage.owner
        else usage.model
    end as subject,
    usage.usage_date,
    usage.request_count as record_count,
    usage.tokens
from usage
cross join issues
where
    case issues.issue
        when 'model_missing' then usage.is_unpriced and not usage.names_model
        when 'unknown_model' then usage.is_unpriced and usage.names_model and not usage.is_known_model
        when 'missing_rate' then usage.is_unpriced and usage.is_known_model
        when 'missing_fee_rate' then usage.has_unpriced_fee
        when 'unassigned' then usage.team = 'unassigned'
        when 'writes_hidden' then usage.hides_writes and not usage.hides_reads and usage.is_known_model
        when 'write_lifetime_hidden' then usage.hides_lifetime and usage.cache_write_tokens > 0
        when 'rate_uncertain'
            then usage.is_estimate and usage.origin in ('report', 'remainder')
                and not (usage.hides_writes or usage.hides_lifetime or usage.is_rate_assumed)
        when 'region_unknown' then usage.hides_region and usage.is_estimate and usage.origin != 'bill'
        when 'read_rate_assumed' then usage.hides_read_rate and usage.is_estimate
        when 'tokens_from_bill' then usage.origin = 'bill' and usage.is_estimate
        else issues.issue = usage.quirk
    end
