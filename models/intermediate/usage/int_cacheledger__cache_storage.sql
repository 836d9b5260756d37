{{ config(materialized='table') }}

with

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

reads as (
    select * from {{ ref('int_cacheledger__cache_reads') }}
),

caches as (
    select
        cache_name,
        label_set_id,
        token_count,
        created_at,
        ended_at,
        deleted_at is null as is_until_expiry,
        {{ epoch_ms('created_at') }} as start_ms,
        {{ epoch_ms('ended_at') }} as end_ms
    from {{ ref('int_cacheledger__explicit_caches') }}
    where ended_at > created_at
),

days as (
    select distinct
        usage_date,
        start_ms,
        end_ms
    from {{ ref('int_cacheledger__days') }}
),

stored as (
    select
        caches.*,
        days.usage_date,
        greatest(caches.created_at, cast(days.usage_date as timestamp)) as priced_at,
        least(caches.end_ms, days.end_ms) - greatest(caches.start_ms, days.start_ms) as stored_ms
    from caches
    inner join days on caches.start_ms < days.end_ms and caches.end_ms > days.start_ms
),

joined as (
    select
        stored.*,
        teams.team,
        coverage.report_account,
        labels.provider,
        labels.platform,
        labels.model,
        case when {{ is_on_plan('stored.usage_date') }} then 'subscription' else coalesce(rates.cost_basis, 'list') end
            as cost_basis,
        cast(cast(stored.token_count as double) * stored.stored_ms / 3600000 as decimal(20, 0)) as token_hours,
        rates.rate_id,
        rates.storage_rate,
        rates.list_storage_rate,
        {{ ratio('rates.storage_rate', 'rates.input_rate - rates.read_rate') }} as break_even_reads_per_hour,
        coalesce(reads.read_count, 0) as read_count,
        coalesce(reads.read_tokens, 0) as read_tokens,
        case when reads.read_count is null then 0 else reads.read_savings_usd end as read_savings_usd
    from stored
    inner join labels on stored.label_set_id = labels.label_set_id
    {{ join_team('stored.usage_date') }}
    {{ join_rates('stored.priced_at', 'stored.token_count') }}
    left join {{ ref('int_cacheledger__coverage') }} as coverage on stored.label_set_id = coverage.label_set_id
    left join reads on stored.cache_name = reads.cache_name and stored.usage_date = reads.usage_date
),

costs as (
    select
        *,
        {{ usd('token_hours * storage_rate') }} as storage_cost_usd,
        {{ usd('token_hours * list_storage_rate') }} as list_cost_usd
    from joined
),

-- A cache is judged over its whole life, so that a quiet night between busy days is not waste.
losses as (
    select
        *,
        sum(storage_cost_usd - read_savings_usd) over (partition by cache_name) as loss_usd
    from costs
)

select
    *,
    case
        when loss_usd > 0 then {{ share('loss_usd', 'stored_ms', 'cache_name', 'usage_date') }}
        when loss_usd <= 0 then 0
    end as idle_storage_usd
from losses
