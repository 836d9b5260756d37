with

billing_keys as (
    select * from {{ ref('int_cacheledger__billing_keys') }}
),

usage as (
    select * from {{ ref('int_cacheledger__usage') }}
),

sides as (
    select
        usage_date as report_date,
        platform,
        account,
        key_form,
        true as has_providers_key,
        true as is_bill
    from {{ ref('int_cacheledger__bills') }}
    where currency = 'USD' and not is_overhead and not is_for_call
    union all
    select
        usage.report_date,
        usage.platform,
        usage.report_account as account,
        billing_keys.key_form,
        usage.origin != 'calls' or billing_keys.is_providers_key as has_providers_key,
        false as is_bill
    from usage
    inner join billing_keys on usage.label_set_id = billing_keys.label_set_id
    where usage.origin != 'bill'
)

select
    report_date,
    platform,
    account,
    -- The bill and all the usage must name keys, in one form.
    bool_and(has_providers_key) and min(key_form) = max(key_form) and min(key_form) != 'none' as is_by_key
from sides
group by report_date, platform, account
having bool_or(is_bill)
