-- Whether each context's calls are part of a provider's report (`covered`), are not (`separate`), or nothing says.
with reporters as (
    select distinct {{ listed(['source', 'platform', 'account', 'api_key'], 'contexts') }}
    from {{ ref('int_report_rows') }} as report_rows
    inner join {{ ref('int_contexts') }} as contexts on report_rows.context_id = contexts.context_id
    where not contexts.is_subscription
),

candidates as (
    select
        contexts.context_id,
        reporters.account,
        reporters.source = contexts.covered_by as is_named,
        reporters.api_key = contexts.api_key as shares_key,
        -- A log's own name for a key proves nothing. The provider's id does, or the name that it lists for that id.
        case {{ key_form('reporters.api_key') }}
            when 'id' then {{ key_form('contexts.reported_key') }} = 'id'
            when 'name' then contexts.has_key_name
            else false
        end as is_key_comparable
    from {{ ref('int_contexts') }} as contexts
    inner join reporters on contexts.platform = reporters.platform
    where coalesce(contexts.covered_by, '') != 'none'
        and (contexts.account = reporters.account or '' in (contexts.account, reporters.account))
)

select
    context_id,
    coalesce(min(account) filter (where shares_key), min(account) filter (where is_named)) as report_account,
    coalesce(bool_or(shares_key), false) as shares_key,
    case
        when bool_or(shares_key or is_named) then 'covered'
        when bool_and(is_key_comparable) then 'separate'
        else 'undecided'
    end as coverage
from candidates
group by context_id
