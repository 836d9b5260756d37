{{ config(materialized='table') }}

with

calls as (
    select * from {{ ref('int_cacheledger__prompted_calls') }}
),

branches as (
    select * from {{ ref('int_cacheledger__prompt_branches') }}
),

history_links as (
    select * from {{ ref('int_cacheledger__history_links') }}
),

live_histories as (
    select history_links.call_id
    from history_links
    inner join calls on history_links.call_id = calls.call_id
    inner join calls as earlier on history_links.earlier_id = earlier.call_id
    where calls.at_ms - earlier.at_ms <= earlier.lifetime_ms
),

links as (
    select
        call_id,
        earlier_id,
        relation,
        null as run_ms
    from history_links
    union all
    -- Where its own history is gone, or it has none, other calls may have kept its opening alive.
    select
        opening_links.call_id,
        opening_links.earlier_id,
        case when opening_links.likeness = 'examples' then 'same_examples' else 'alike' end as relation,
        opening_links.run_ms
    from {{ ref('int_cacheledger__opening_links') }} as opening_links
    left join live_histories on opening_links.call_id = live_histories.call_id
    where live_histories.call_id is null
)

select
    links.call_id,
    links.earlier_id,
    links.relation,
    links.run_ms is null as is_history,
    calls.at_ms - earlier.at_ms as gap_ms,
    calls.at_ms - earlier.at_ms
    <= case when links.run_ms is null then earlier.lifetime_ms else earlier.opening_lifetime_ms end as is_alive,
    -- A call that holds the earlier one's reply cannot have begun beside it.
    links.relation not in ('continued', 'rewritten')
    and calls.at_ms - earlier.at_ms < earlier.warm_up_ms
    and coalesce(links.run_ms, 0) < earlier.warm_up_ms as is_parallel,
    calls.tools_hash,
    calls.system_hash,
    calls.settings_hash,
    calls.opening_hash,
    earlier.tools_hash as earlier_tools_hash,
    earlier.system_hash as earlier_system_hash,
    earlier.settings_hash as earlier_settings_hash,
    -- Most openings are unrelated questions, and comparing those piece by piece would be most of the work.
    case
        when links.relation != 'alike' or calls.opening_hash = earlier.opening_hash
            or calls.lead_hash = earlier.lead_hash
            or (
                calls.middle_hash = earlier.middle_hash
                and calls.opening_end - calls.system_end >= thresholds.stable_size
            )
            then earlier.opening_hash
    end as earlier_opening_hash,
    case links.relation
        when 'rewritten' then branches.kept_end
        when 'same_examples' then branches.fork_size
        when 'alike' then 0
        else earlier.prompt_size - earlier.opening_end
    end as shared_history_size,
    branches.fork_size,
    branches.fork_hash,
    branches.first_path,
    case when links.relation = 'rewritten' then branches.rewrite_kind end as rewrite_kind,
    calls.block_count > earlier.block_count as has_grown,
    earlier.at_ms as earlier_ms,
    earlier.prompt_size as earlier_size,
    earlier.prompt_tokens as earlier_prompt_tokens,
    earlier.end_tokens as earlier_end_tokens,
    earlier.last_path as earlier_last_path,
    earlier.last_mark_offset as earlier_mark_offset,
    earlier.last_mark_position as earlier_mark_position
from links
inner join calls on links.call_id = calls.call_id
inner join calls as earlier on links.earlier_id = earlier.call_id
left join branches on calls.last_turn_hash = branches.last_turn_hash
cross join {{ ref('int_cacheledger__thresholds') }} as thresholds
