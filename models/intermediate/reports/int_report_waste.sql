-- Totals have no timeline. They prove a write unread only where a scope wrote more than it read in every bucket
-- that the write's lifetime reaches.
with lines as (
    select
        lines.line_id,
        lines.kind,
        lines.quantity,
        contexts.scope_key,
        {{ epoch_ms('lines.period_start') }} as start_ms,
        {{ epoch_ms('lines.period_end') }} as end_ms,
        max({{ epoch_ms('lines.period_end') }}) over (partition by lines.account, lines.platform) as report_end_ms,
        case when lines.kind = 'cache_write_long' then contexts.long_ttl_ms else contexts.short_ttl_ms end as ttl_ms
    from {{ ref('int_report_lines') }} as lines
    inner join {{ ref('int_contexts') }} as contexts on lines.context_id = contexts.context_id
    where not lines.is_bill and not contexts.hides_reads
),

writes as (
    select
        scope_key,
        start_ms,
        end_ms,
        end_ms + max(ttl_ms) as reach_ms,
        max(report_end_ms) as report_end_ms,
        {{ total('quantity') }} as write_tokens,
        {{ total("case when kind = 'cache_write_short' then quantity else 0 end") }} as short_tokens
    from lines
    where kind like 'cache_write%' and ttl_ms is not null
    group by scope_key, start_ms, end_ms
),

-- Reads within reach are those begun before its end, less those over by its start: two running sums.
-- noqa: disable=LT09,LT14,AL08
moments as (
    select scope_key, start_ms + 1 as at_ms, quantity as begun, 0 as ended, null as start_ms, null as end_ms, 0 as side
    from lines
    where kind = 'cache_read'
    union all
    select scope_key, end_ms, 0, quantity, null, null, 0 from lines where kind = 'cache_read'
    union all
    select scope_key, reach_ms, 0, 0, start_ms, end_ms, 1 from writes
    union all
    select scope_key, start_ms, 0, 0, start_ms, end_ms, -1 from writes
),
-- noqa: enable=LT09,LT14,AL08

running as (
    select
        {{ listed(['scope_key', 'start_ms', 'end_ms', 'side']) }},
        sum(begun) over so_far as begun,
        sum(ended) over so_far as ended
    from moments
    window so_far as (partition by scope_key order by at_ms, abs(side) rows unbounded preceding)
),

reachable as (
    select
        {{ listed(['scope_key', 'start_ms', 'end_ms']) }},
        {{ total('case side when 1 then begun else -ended end') }} as read_tokens
    from running
    where side != 0
    group by scope_key, start_ms, end_ms
),

unread as (
    select
        lines.*,
        writes.reach_ms <= writes.report_end_ms as is_closed,
        -- The cheaper writes first, so that the dollars are a lower bound too.
        case
            when lines.kind = 'cache_write_short'
                then least(writes.write_tokens - reachable.read_tokens, writes.short_tokens)
            else greatest(writes.write_tokens - reachable.read_tokens - writes.short_tokens, 0)
        end as unread_tokens
    from lines
    inner join writes on {{ equal_on(['scope_key', 'start_ms', 'end_ms'], 'lines', 'writes') }}
    inner join reachable on {{ equal_on(['scope_key', 'start_ms', 'end_ms'], 'lines', 'reachable') }}
    where lines.kind like 'cache_write%' and writes.write_tokens > reachable.read_tokens
)

select
    line_id,
    is_closed,
    {{ share('unread_tokens', 'quantity', 'scope_key, start_ms, end_ms, kind', 'line_id', 'bigint') }} as unread_tokens
from unread
