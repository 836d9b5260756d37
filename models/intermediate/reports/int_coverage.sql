-- Whether each context's calls are part of a provider's report (`covered`), are not (`separate`), or nothing says.
with reporters as (
    select distinct contexts.source, contexts.platform, contexts.account, contexts.api_key
    from {{ ref('int_report_rows') }} as report_rows
    inner join {{ ref('int_contexts') }} as contexts on report_rows.context_id = contexts.context_id
    where not contexts.is_subscription
),

candidates as (
    select
        contexts.context_id,
        contexts.covered_by,
        contexts.reported_key,
        contexts.has_key_name,
        reporters.account,
        reporters.source = contexts.covered_by as is_named,
        reporters.api_key = contexts.api_key as shares_key,
        reporters.api_key is not null as is_keyed,
        -- Ids of one provider have one form, so two that differ are two keys.
        contexts.has_key_name or (
            {{ matches('contexts.reported_key', "'^(api)?key_[A-Za-z0-9]{12,}$'") }}
            and {{ matches('reporters.api_key', "'^(api)?key_[A-Za-z0-9]{12,}$'") }}
        ) as is_key_comparable
    from {{ ref('int_contexts') }} as contexts
    inner join reporters on contexts.platform = reporters.platform
    where coalesce(contexts.covered_by, '') != 'none'
        and (contexts.account = reporters.account or '' in (contexts.account, reporters.account))
)

select
    context_id,
    coalesce(min(account) filter (where shares_key), min(account) filter (where is_named)) as report_account,
    case
        when bool_or(shares_key or is_named) then 'covered'
        when bool_and(is_keyed and coalesce(is_key_comparable, false)) then 'separate'
        else 'undecided'
    end as coverage
from candidates
group by context_id
