with

calls as (
    select * from {{ ref('int_cacheledger__priced_prompts') }}
),

prompts as (
    select * from {{ ref('int_cacheledger__prompted_calls') }}
),

part_kinds (part_kind) as (
    values ('tool'), ('system'), ('context')
),

offsets as (
    select
        calls.usage_date,
        calls.label_set_id,
        calls.team,
        calls.cost_basis,
        calls.called_tools,
        calls.uncached_tokens,
        calls.read_tokens,
        calls.write_tokens,
        calls.long_write_tokens,
        calls.priced_by,
        calls.input_rate,
        calls.read_rate,
        calls.write_rate,
        calls.long_write_rate,
        prompts.prompt_tokens,
        prompts.prompt_size,
        prompts.known_offset,
        prompts.known_tokens,
        part_kinds.part_kind,
        case part_kinds.part_kind
            when 'tool' then prompts.tools_hash when 'system' then prompts.system_hash else prompts.opening_hash
        end as section_hash,
        case part_kinds.part_kind when 'tool' then 0 when 'system' then prompts.tools_end else prompts.system_end end
            as start_offset,
        case part_kinds.part_kind
            when 'tool' then prompts.tools_end when 'system' then prompts.system_end else prompts.opening_end
        end as end_offset
    from calls
    inner join prompts on calls.call_id = prompts.call_id
    cross join part_kinds
),

tokens as (
    select
        *,
        {{ tokens_before('start_offset') }} as start_tokens,
        {{ tokens_before('end_offset') }} as end_tokens
    from offsets
    where end_offset > start_offset
),

parts as (
    select
        *,
        {{ prefix_parts('start', 'start_tokens') }},
        {{ prefix_parts('end', 'end_tokens') }}
    from tokens
),

-- Tokens are summed before they are priced.
sums as (
    select
        usage_date,
        label_set_id,
        team,
        cost_basis,
        part_kind,
        section_hash,
        case when part_kind = 'tool' then called_tools end as called_tools,
        priced_by,
        input_rate,
        read_rate,
        write_rate,
        long_write_rate,
        min(end_offset - start_offset) as size,
        count(*) as request_count,
        cast(sum(end_tokens - start_tokens) as bigint) as tokens,
        cast(sum(end_read - start_read) as bigint) as section_read,
        cast(sum(end_long - start_long) as bigint) as section_long,
        cast(sum(end_short - start_short) as bigint) as section_short,
        cast(sum(end_uncached - start_uncached) as bigint) as section_uncached
    from parts
    group by
        usage_date, label_set_id, team, cost_basis, part_kind, section_hash,
        case when part_kind = 'tool' then called_tools end,
        priced_by, input_rate, read_rate, write_rate, long_write_rate
)

select
    *,
    called_tools is null as hides_calls,
    {{ prefix_cost('section') }} as cost_usd
from sums
