-- Each explicit cache on each day that it lived: its storage, and the reads that it served.
with caches as (
    select
        caches.cache_name,
        caches.context_id,
        caches.token_count,
        caches.created_at,
        caches.ended_at,
        caches.deleted_at is null as is_until_expiry,
        contexts.model,
        row_number() over (order by caches.created_at, caches.cache_name) as recency,
        {{ epoch_ms('caches.created_at') }} as start_ms,
        {{ epoch_ms('caches.ended_at') }} as end_ms
    from {{ ref('stg_explicit_caches') }} as caches
    inner join {{ ref('int_contexts') }} as contexts on caches.context_id = contexts.context_id
    where caches.ended_at > caches.created_at
),

-- Not from int_priced_calls, whose joins to the timeline would cover all history in every build.
calls as (
    select
        steps.*,
        contexts.model,
        days.usage_date,
        {{ pricing('steps', 'steps.reported_cost_usd is not null') }} as pricing,
        {{ listed(rate_columns(), 'rates') }}
    from {{ ref('int_call_steps') }} as steps
    inner join {{ ref('int_contexts') }} as contexts on steps.context_id = contexts.context_id
    {{ join_day('steps.at_ms') }}
    {{ join_rates('steps.started_at', 'steps.uncached_tokens + steps.read_tokens + steps.write_tokens') }}
    where steps.read_tokens > 0 and contexts.model in (select caches.model from caches)
),

-- A response does not name the cache that it read, but reads exactly its length.
readers as (
    select
        call_key,
        max_by(cache_name, recency) as cache_name
    from (
        select
            calls.call_key,
            caches.cache_name,
            caches.recency
        from calls
        inner join caches on calls.explicit_cache = caches.cache_name
        union all
        select
            calls.call_key,
            caches.cache_name,
            caches.recency
        from calls
        inner join caches on calls.model = caches.model and calls.read_tokens = caches.token_count
        where calls.explicit_cache is null and calls.at_ms between caches.start_ms and caches.end_ms
    ) as candidates
    group by call_key
),

reads as (
    select
        readers.cache_name,
        calls.usage_date,
        count(*) as read_count,
        {{ total('calls.read_tokens') }} as read_tokens,
        sum({{ cost_parts().read_savings_usd }}) as read_savings_usd
    from calls
    inner join readers on calls.call_key = readers.call_key
    group by readers.cache_name, calls.usage_date
),

days as (
    select distinct {{ listed(['usage_date', 'start_ms', 'end_ms']) }} from {{ ref('int_days') }}
),

stored as (
    select
        caches.*,
        days.usage_date,
        least(caches.end_ms, days.end_ms) - greatest(caches.start_ms, days.start_ms) as stored_ms
    from caches
    inner join days on caches.start_ms < days.end_ms and caches.end_ms > days.start_ms
),

priced as (
    select
        stored.*,
        teams.team,
        contexts.provider,
        contexts.platform,
        case when {{ is_on_plan('stored.usage_date') }} then 'subscription' else coalesce(rates.cost_basis, 'list') end
            as cost_basis,
        cast(cast(stored.token_count as double) * stored.stored_ms / 3600000 as decimal(20, 0)) as token_hours,
        rates.storage_rate,
        {{ ratio('rates.storage_rate', 'rates.input_rate - rates.read_rate') }} as break_even_reads_per_hour,
        coalesce(reads.read_count, 0) as read_count,
        coalesce(reads.read_tokens, 0) as read_tokens,
        case when reads.read_count is null then {{ money(0) }} else reads.read_savings_usd end as read_savings_usd
    from stored
    inner join {{ ref('int_contexts') }} as contexts on stored.context_id = contexts.context_id
    {{ join_team('stored.usage_date') }}
    {{ join_rates('greatest(stored.created_at, cast(stored.usage_date as timestamp))', 'stored.token_count') }}
    left join reads on stored.cache_name = reads.cache_name and stored.usage_date = reads.usage_date
),

costs as (
    select
        *,
        {{ usd('token_hours * storage_rate') }} as storage_cost_usd
    from priced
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
        when loss_usd <= 0 then {{ money(0) }}
    end as idle_storage_usd
from losses
