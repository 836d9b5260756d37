-- A head is a prompt's tools and system text. Providers ignore some lines that differ on every call. That shows when
-- heads that were never sent before are read from the cache all the same.
with

calls as (
    select * from {{ ref('int_cacheledger__prompted_calls') }}
),

heads as (
    select
        cache_key,
        loose_head_hash,
        tools_hash,
        system_hash,
        min(at_ms) as first_ms,
        min(
            case
                when read_tokens > 1.1 * {{ tokens_before('system_end') }} + 256 then at_ms
                when has_read_an_entry and last_mark_offset >= system_end then at_ms
            end
        ) as first_read_ms
    from calls
    where call_id is not null
    group by cache_key, loose_head_hash, tools_hash, system_hash
)

select
    cache_key,
    tools_hash,
    system_hash,
    first_ms,
    -- The first of its kind had nothing to read, so it counts on neither side.
    2 * count(case when first_read_ms = first_ms then 1 end) over alike >= count(*) over alike
    and count(*) over alike > 2 as is_difference_ignored
from heads
window alike as (partition by cache_key, loose_head_hash order by first_ms)
