-- Totals have no timeline. They prove a write unread only where a cache wrote more than it read in every bucket
-- that the write's lifetime reaches.
with

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

lines as (
    select
        lines.line_id,
        lines.kind,
        lines.quantity,
        lines.account,
        lines.platform,
        labels.cache_key,
        {{ epoch_ms('lines.period_start') }} as start_ms,
        {{ epoch_ms('lines.period_end') }} as end_ms,
        case when lines.kind = 'cache_write_long' then labels.long_ttl_ms else labels.short_ttl_ms end as ttl_ms
    from {{ ref('int_cacheledger__report_lines') }} as lines
    inner join labels on lines.label_set_id = labels.label_set_id
    where (lines.has_stated_tokens or not lines.is_bill) and not labels.hides_reads
),

report_ends as (
    select
        account,
        platform,
        max(end_ms) as end_ms
    from lines
    group by account, platform
),

writes as (
    select
        cache_key,
        start_ms,
        end_ms,
        end_ms + max(ttl_ms) as reach_ms,
        cast(sum(quantity) as bigint) as write_tokens,
        cast(sum(case when kind = 'cache_write_short' then quantity else 0 end) as bigint) as short_tokens
    from lines
    where kind like 'cache_write%' and ttl_ms is not null
    group by cache_key, start_ms, end_ms
),

-- The reads within a write's reach are those begun before its end, less those over by its start: two running sums.
moments as (
    select
        lines.cache_key,
        case when edges.is_start then lines.start_ms + 1 else lines.end_ms end as at_ms,
        case when edges.is_start then lines.quantity else 0 end as begun_tokens,
        case when edges.is_start then 0 else lines.quantity end as ended_tokens,
        false as is_write,
        edges.is_start,
        null as start_ms,
        null as end_ms
    from lines
    cross join (values (true), (false)) as edges (is_start)
    where lines.kind = 'cache_read'
    union all
    select
        writes.cache_key,
        case when edges.is_start then writes.start_ms else writes.reach_ms end as at_ms,
        0 as begun_tokens,
        0 as ended_tokens,
        true as is_write,
        edges.is_start,
        writes.start_ms,
        writes.end_ms
    from writes
    cross join (values (true), (false)) as edges (is_start)
),

running as (
    select
        cache_key,
        start_ms,
        end_ms,
        is_write,
        is_start,
        sum(begun_tokens) over so_far as begun_tokens,
        sum(ended_tokens) over so_far as ended_tokens
    from moments
    window so_far as (partition by cache_key order by at_ms, is_write rows unbounded preceding)
),

reachable as (
    select
        cache_key,
        start_ms,
        end_ms,
        cast(sum(case when is_start then -ended_tokens else begun_tokens end) as bigint) as read_tokens
    from running
    where is_write
    group by cache_key, start_ms, end_ms
),

unread as (
    select
        lines.*,
        writes.reach_ms <= report_ends.end_ms as is_closed,
        -- The cheaper writes first, so that the dollars are a lower bound too.
        case
            when lines.kind = 'cache_write_short'
                then least(writes.write_tokens - reachable.read_tokens, writes.short_tokens)
            else greatest(writes.write_tokens - reachable.read_tokens - writes.short_tokens, 0)
        end as unread_tokens
    from lines
    inner join report_ends on lines.account = report_ends.account and lines.platform = report_ends.platform
    inner join writes
        on lines.cache_key = writes.cache_key and lines.start_ms = writes.start_ms and lines.end_ms = writes.end_ms
    inner join reachable
        on lines.cache_key = reachable.cache_key
        and lines.start_ms = reachable.start_ms
        and lines.end_ms = reachable.end_ms
    where lines.kind like 'cache_write%' and writes.write_tokens > reachable.read_tokens
)

select
    line_id,
    is_closed,
    {{ share('unread_tokens', 'quantity', 'cache_key, start_ms, end_ms, kind', 'line_id', 'bigint') }} as unread_tokens
from unread
