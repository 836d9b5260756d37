-- One row for each call that has several copies. The fullest gives the counts, and all pool what they know.
{% set tail = incremental_tail() %}
{% set pooled = attribution_labels() + call_details() %}

with copies as (
    select
        calls.*,
        ids.call_hash,
        calls.uncached_tokens + calls.read_tokens + calls.write_tokens as prompt_tokens
    from {{ ref('stg_calls') }} as calls
    inner join {{ ref('int_repeated_ids') }} as ids on calls.record_hash = ids.record_hash
),

compared as (
    select
        *,
        max(iteration) over (partition by call_hash) as last_iteration,
        bool_or(id_may_repeat) over (partition by call_hash) as is_told_by_counts
    from copies
    {% if not tail.is_whole %}
        where call_hash in (select recent.call_hash from copies as recent where recent.started_at >= {{ tail.start }})
    {% endif %}
),

keyed as (
    select
        *,
        call_hash + iteration + 1000 * dense_rank() over (
            partition by call_hash, iteration
            order by
                case when is_told_by_counts then prompt_tokens end,
                case when is_told_by_counts then read_tokens end
        ) as call_key
    from compared
    -- A whole call repeats its steps.
    where iteration > 0 or last_iteration = 0
),

ranked as (
    select
        *,
        row_number() over (
            partition by call_key
            order by
                prompt_tokens + output_tokens desc, has_write_count desc, has_write_split desc, copy_rank asc,
                source asc, started_at asc, quirk asc nulls first,
                {{ listed(counts() + pooled + ['reported_cost_usd', 'ended_at', 'is_charged', 'is_rollup']) }}
        ) as preference
    from keyed
),

pools as (
    select
        call_key,
        {% for column in pooled %}
            min_by({{ column }}, preference) filter (where {{ column }} is not null) as {{ column }},
        {% endfor %}
        min(request_id) filter (where record_hash = call_hash) as request_id,
        bool_or(is_subscription) as is_subscription,
        -- The biller's charge outranks a client's estimate, whichever copy has the counts.
        min_by(reported_cost_usd, preference) filter (where is_cost_billed) as billed_usd,
        min_by(reported_cost_usd, preference) filter (where reported_cost_usd is not null) as reported_cost_usd
    from ranked
    group by call_key
)

select
    ranked.call_key,
    coalesce(pools.request_id, ranked.request_id) as request_id,
    {{ listed(['iteration', 'started_at', 'ended_at', 'source', 'quirk'] + counts(), 'ranked') }},
    {{ listed(['is_charged', 'has_write_count', 'has_write_split', 'is_rollup'], 'ranked') }},
    {{ listed(pooled, 'pools') }},
    pools.is_subscription,
    coalesce(pools.billed_usd, pools.reported_cost_usd) as reported_cost_usd,
    pools.billed_usd is not null as is_cost_billed
from ranked
inner join pools on ranked.call_key = pools.call_key
where ranked.preference = 1 {% if not tail.is_whole %} and ranked.started_at >= {{ tail.start }} {% endif %}
