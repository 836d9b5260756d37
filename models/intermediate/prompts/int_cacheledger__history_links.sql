{{ config(materialized='table') }}

with

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

calls as (
    select * from {{ ref('int_cacheledger__prompted_calls') }}
),

branches as (
    select * from {{ ref('int_cacheledger__prompt_branches') }}
),

-- A call that paid in full for little more than its new turns lost nothing, and needs no comparison.
seekers as (
    select
        calls.call_id,
        calls.at_ms,
        calls.cache_key,
        calls.last_turn_hash,
        {{ hash_key(['calls.tools_hash', 'calls.system_hash', 'calls.opening_hash']) }} as front_key,
        branches.fork_hash,
        branches.rewritten_hash,
        branches.is_clearly_rewritten
    from calls
    inner join branches on calls.last_turn_hash = branches.last_turn_hash
    where branches.rewritten_hash is not null
        or calls.prompt_tokens - calls.read_tokens
        > 1.25 * (calls.prompt_tokens - {{ tokens_before('calls.opening_end + branches.fork_size') }}) + 128
),

-- Two conversations may open alike, so the one with the very same front is preferred.
sought (relation, needs_same_front, preference) as (
    values
    ('rewritten', false, 4),
    ('repeated', true, 2),
    ('continued', true, 2),
    ('continued', false, 3)
),

seeks as (
    select
        seekers.call_id,
        seekers.at_ms,
        seekers.cache_key,
        case sought.relation
            when 'rewritten' then seekers.rewritten_hash
            when 'repeated' then seekers.last_turn_hash
            else seekers.fork_hash
        end as turn_hash,
        case when sought.needs_same_front then seekers.front_key else 0 end as front_key,
        sought.relation,
        case when sought.relation = 'rewritten' and seekers.is_clearly_rewritten then 1 else sought.preference end
            as preference
    from seekers
    cross join sought
    where sought.relation != 'rewritten' or seekers.rewritten_hash is not null
),

seeks_and_ends as (
    select * from seeks
    union all
    select
        calls.call_id,
        calls.at_ms,
        calls.cache_key,
        calls.last_turn_hash as turn_hash,
        case
            when ways.has_front then {{ hash_key(['calls.tools_hash', 'calls.system_hash', 'calls.opening_hash']) }}
            else 0
        end as front_key,
        null as relation,
        null as preference
    from calls
    cross join (values (true), (false)) as ways (has_front)
    where calls.last_turn_hash in (select seeks.turn_hash from seeks)
),

found as (
    select
        call_id,
        relation,
        preference,
        {{ lag_known('case when relation is null then call_id end') }} over same_end as earlier_id,
        at_ms - {{ lag_known('case when relation is null then at_ms end') }} over same_end as gap_ms
    from seeks_and_ends
    window same_end as (partition by cache_key, turn_hash, front_key order by at_ms, call_id, preference nulls last)
),

ranked as (
    select
        *,
        row_number() over (partition by call_id order by preference, gap_ms, relation) as choice
    from found
    where relation is not null and gap_ms <= (select thresholds.horizon_ms from thresholds)
)

select
    call_id,
    earlier_id,
    relation
from ranked
where choice = 1
