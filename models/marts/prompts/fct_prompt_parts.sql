with

sections as (
    select * from {{ ref('int_cacheledger__section_costs') }}
),

blocks as (
    select * from {{ ref('stg_cacheledger__prompt_blocks') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

-- A section's tokens and dollars are shared among its blocks by size.
shares as (
    select
        sections.usage_date,
        sections.team,
        labels.provider,
        labels.platform,
        labels.model,
        sections.cost_basis,
        labels.workload,
        sections.part_kind,
        case
            when sections.part_kind = 'tool' then coalesce(blocks.tool_name, blocks.path)
            when blocks.index_in_path > 0 then blocks.path || ' block ' || cast(blocks.index_in_path as varchar)
            else blocks.path
        end as part_name,
        sections.request_count,
        sections.tokens * {{ ratio('blocks.size', 'sections.size') }} as tokens,
        cast(sections.cost_usd as double) * {{ ratio('blocks.size', 'sections.size') }} as cost_usd,
        strpos(' ' || sections.called_tools || ' ', ' ' || blocks.tool_name || ' ') > 0 as was_called,
        -- The provider lists a remote server's tools itself, under names that the request does not hold.
        sections.hides_calls or blocks.tool_name like '%\_\_' escape '\' as hides_calls
    from sections
    inner join blocks on sections.section_hash = blocks.section_hash
    inner join labels on sections.label_set_id = labels.label_set_id
)

select
    usage_date,
    team,
    provider,
    platform,
    model,
    cost_basis,
    workload,
    part_kind,
    part_name,
    case when part_kind = 'tool' then nullif(regexp_extract(part_name, '^mcp__(.+?)__', 1), '') end as mcp_server,
    cast(sum(request_count) as bigint) as request_count,
    cast(sum(round(tokens)) as bigint) as tokens,
    {{ money('sum(cast(cost_usd as decimal(24, 9)))') }} as cost_usd,
    case
        when part_kind != 'tool' then null
        when bool_or(was_called) then true
        when not bool_or(hides_calls) then false
    end as was_called
from shares
group by usage_date, team, provider, platform, model, cost_basis, workload, part_kind, part_name
