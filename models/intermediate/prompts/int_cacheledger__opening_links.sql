{{ config(materialized='table') }}

with

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

calls as (
    select
        calls.*,
        case when branches.fork_size > 0 then branches.fork_hash end as fork_hash,
        calls.read_tokens + 256 < {{ tokens_before('calls.opening_end + coalesce(branches.fork_size, 0)') }}
            as has_unread_opening,
        calls.read_tokens + 256 < {{ tokens_before('calls.system_end') }} as has_unread_head,
        calls.opening_end - calls.system_end >= (select thresholds.stable_size from thresholds) as has_long_opening
    from {{ ref('int_cacheledger__prompted_calls') }} as calls
    left join {{ ref('int_cacheledger__prompt_branches') }} as branches
        on calls.last_turn_hash = branches.last_turn_hash
    where calls.call_id is not null
),

likenesses (likeness, preference) as (
    values ('examples', 1), ('middle', 2), ('lead', 3), ('head', 4), ('sender', 6)
),

keyed as (
    select
        calls.call_id,
        calls.at_ms,
        calls.cache_key,
        -- A call that read its tools and system text can have lost something only to a call with a like opening.
        calls.has_unread_opening and (
            calls.has_unread_head or likenesses.likeness in ('examples', 'lead')
            or (likenesses.likeness = 'middle' and calls.has_long_opening)
        ) as is_seeking,
        calls.opening_lifetime_ms,
        calls.reach_ms,
        calls.opening_end,
        likenesses.likeness,
        -- The middle of a system text says less than the whole of it.
        case when likenesses.likeness = 'middle' and not calls.has_long_opening then 5 else likenesses.preference end
            as preference,
        case likenesses.likeness
            when 'examples' then calls.fork_hash
            when 'middle' then calls.middle_hash
            when 'lead' then case when calls.has_long_opening then calls.lead_hash end
            when 'head' then case when calls.system_end > 0 then calls.loose_head_hash end
            else cast({{ hash_key(['calls.sender_key', 'calls.key_id']) }} % 9007199254740992 as bigint)
        end as likeness_hash
    from calls
    cross join likenesses
),

neighbours as (
    select
        *,
        lag(call_id) over alike as earlier_id,
        at_ms - lag(at_ms) over alike as gap_ms,
        abs(opening_end - lag(opening_end) over alike) * 10 < opening_end as is_of_like_size,
        at_ms - lag(at_ms) over alike <= lag(opening_lifetime_ms) over alike as is_alive
    from keyed
    where
        exists (
            select 1 from keyed as seekers
            where seekers.is_seeking
                and seekers.cache_key = keyed.cache_key
                and seekers.likeness_hash = keyed.likeness_hash
        )
    window alike as (partition by cache_key, preference, likeness_hash order by at_ms, call_id)
),

runs as (
    select
        *,
        at_ms - max(case when not coalesce(is_alive, false) then at_ms end) over (
            partition by cache_key, preference, likeness_hash order by at_ms, call_id rows unbounded preceding
        ) as run_ms
    from neighbours
),

ranked as (
    select
        *,
        -- The sender's last call is probably unrelated if its size differs, so an expired likeness comes before that.
        row_number() over (
            partition by call_id order by likeness = 'sender' and not is_of_like_size asc, is_alive desc, preference asc
        ) as choice
    from runs
    where is_seeking and gap_ms <= reach_ms
)

select
    call_id,
    earlier_id,
    likeness,
    run_ms
from ranked
where choice = 1
