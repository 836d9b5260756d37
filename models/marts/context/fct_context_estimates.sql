with

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

rates as (
    select * from {{ ref('int_cacheledger__rates') }}
),

joined as (
    select
        totals.*,
        labels.provider,
        labels.platform,
        labels.model,
        labels.source,
        labels.account,
        labels.workspace,
        labels.api_key,
        labels.user_name,
        labels.project,
        labels.agent,
        labels.workload,
        labels.service_tier,
        labels.region,
        rates.input_rate,
        rates.read_rate,
        rates.write_rate,
        rates.long_write_rate,
        rates.output_rate
    from {{ ref('int_cacheledger__shortened_totals') }} as totals
    inner join labels on totals.label_set_id = labels.label_set_id
    left join rates on totals.rate_id = rates.rate_id
),

costs as (
    select
        *,
        {{ prefix_cost('dropped') }} as dropped_cost_usd,
        {{ cost('summarised_read', 'read_rate') }} + {{ cost('summarised_uncached', 'input_rate') }}
        + {{ cost('summary_tokens', 'output_rate') }} as summary_cost_usd,
        {{ cost('rewritten_long', 'long_write_rate - read_rate') }}
        + {{ cost('rewritten_short', 'coalesce(write_rate, input_rate) - read_rate') }} as rewrite_cost_usd
    from joined
)

select
    usage_date,
    team,
    provider,
    platform,
    model,
    cost_basis,
    source,
    account,
    workspace,
    api_key,
    user_name,
    project,
    agent,
    workload,
    client_version,
    service_tier,
    region,
    conversation_id,
    estimate,
    cast(sum(request_count) as bigint) as request_count,
    cast(sum(summary_count) as bigint) as summary_count,
    sum(dropped_cost_usd) as dropped_cost_usd,
    sum(summary_cost_usd) as summary_cost_usd,
    sum(rewrite_cost_usd) as rewrite_cost_usd,
    sum(dropped_cost_usd - summary_cost_usd - rewrite_cost_usd) as estimated_savings_usd
from costs
group by
    usage_date, team, provider, platform, model, cost_basis, source, account, workspace, api_key, user_name, project,
    agent, workload, client_version, service_tier, region, conversation_id, estimate
