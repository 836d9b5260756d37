select
    -- which export, and what the row covers
    file_id,
    load_id,
    record_hash,
    period_start,
    period_end,
    own_date,
    grouped_by,
    billing_period is not null as is_cloud_bill,
    -- owner
    account,
    workspace,
    api_key,
    "user" as user_name,  -- noqa: RF06
    team,
    project,
    tags,
    -- what was bought
    sku,
    model,
    lower(provider) as provider,
    lower(platform) as platform,
    service_tier,
    speed,
    region,
    context_band,
    coalesce(token_kind, cost_type) as kind,
    token_count,
    sku is not null and token_count is not null as has_stated_tokens,
    -- money
    amount,
    list_amount,
    upper(currency) as currency
from {{ source('cacheledger', 'billed_costs') }}
where not is_replaced
