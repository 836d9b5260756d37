select
    -- ids
    file_id,
    load_id,
    record_hash,
    request_id,
    iteration,
    transport_id,
    id_may_repeat,
    copy_rank,
    -- times
    started_at,
    ended_at,
    -- owner
    account,
    workspace,
    api_key,
    "user" as user_name,  -- noqa: RF06
    team,
    project,
    agent,
    tags,
    -- conversation
    conversation_id,
    thread,
    follows,
    client_version,
    effort,
    diagnosis,
    explicit_cache,
    prompt_hash,
    called_tools,
    -- what sets the price
    model,
    lower(provider) as provider,
    lower(platform) as platform,
    service_tier,
    speed,
    region,
    is_subscription,
    is_charged,
    -- counts
    is_rollup,
    {{ disjoint_counts() }}
from {{ source('cacheledger', 'calls') }}
