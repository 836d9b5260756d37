with

calls as (
    select * from {{ ref('int_cacheledger__priced_prompts') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
)

select
    calls.request_id,
    calls.iteration,
    calls.started_at,
    calls.conversation_id,
    calls.usage_date,
    calls.team,
    labels.provider,
    labels.platform,
    labels.model,
    calls.cost_basis,
    labels.source,
    labels.account,
    labels.workspace,
    labels.api_key,
    labels.user_name,
    labels.project,
    labels.agent,
    labels.workload,
    calls.client_version,
    labels.service_tier,
    labels.region,
    calls.break_kind,
    calls.break_at,
    calls.break_detail,
    calls.lost_tokens,
    calls.lost_usd,
    calls.regained_tokens as regainable_tokens,
    calls.obstacle,
    earlier.request_id as compared_request_id,
    calls.call_id
from calls
inner join labels on calls.label_set_id = labels.label_set_id
left join calls as earlier on calls.earlier_id = earlier.call_id
where calls.break_kind is not null
