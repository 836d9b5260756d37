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
        labels.hides_reads,
        labels.hides_writes,
        rates.input_rate,
        rates.read_rate,
        rates.write_rate,
        rates.long_write_rate,
        rates.output_rate,
        rates.audio_input_rate,
        rates.audio_read_rate,
        rates.search_rate
    from {{ ref('int_cacheledger__context_totals') }} as totals
    inner join labels on totals.label_set_id = labels.label_set_id
    left join rates on totals.rate_id = rates.rate_id
),

costs as (
    select
        *,
        {{ cost_parts() }}
    from joined
),

measures as (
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
        above_tokens,
        is_estimate,
        request_count,
        uncached_tokens,
        output_tokens,
        output_cost_usd,
        tool_cost_usd,
        unitemised_cost_usd,
        read_savings_usd,
        write_premium_usd,
        {{ usage_measures() }},
        {{ ledger_measures() }}
    from costs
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
    case above_tokens
        when 0 then 'up to 50k'
        when 50000 then '50k to 100k'
        when 100000 then '100k to 200k'
        when 200000 then '200k to 500k'
        when 500000 then 'over 500k'
    end as context,
    cast(above_tokens as bigint) as above_tokens,
    cast(sum(request_count) as bigint) as request_count,
    cast(sum(uncached_tokens) as bigint) as uncached_input_tokens,
    cast(sum(cache_read_tokens) as bigint) as cache_read_tokens,
    cast(sum(cache_write_tokens) as bigint) as cache_write_tokens,
    cast(sum(total_input_tokens) as bigint) as total_input_tokens,
    cast(sum(output_tokens) as bigint) as output_tokens,
    cast(sum(unpriced_tokens) as bigint) as unpriced_tokens,
    cast(sum(read_back_tokens) as bigint) as read_back_tokens,
    cast(sum(wasted_tokens) as bigint) as wasted_tokens,
    cast(sum(open_tokens) as bigint) as open_tokens,
    cast(sum(unknown_tokens) as bigint) as unknown_tokens,
    sum(input_cost_usd) as input_cost_usd,
    sum(output_cost_usd) as output_cost_usd,
    sum(tool_cost_usd) as tool_cost_usd,
    sum(unitemised_cost_usd) as unitemised_cost_usd,
    sum(cost_usd) as cost_usd,
    sum(no_cache_input_cost_usd) as no_cache_input_cost_usd,
    sum(read_savings_usd) as read_savings_usd,
    sum(write_premium_usd) as write_premium_usd,
    sum(net_savings_usd) as net_savings_usd,
    sum(wasted_usd) as wasted_usd,
    sum(unknown_usd) as unknown_usd,
    bool_or(is_estimate) as is_estimate
from measures
group by
    usage_date, team, provider, platform, model, cost_basis, source, account, workspace, api_key, user_name, project,
    agent, workload, client_version, service_tier, region, above_tokens
