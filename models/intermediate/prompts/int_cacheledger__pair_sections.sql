-- Offsets here count from the start of the call's own prompt.
with

pairs as (
    select * from {{ ref('int_cacheledger__prompt_pairs') }}
),

calls as (
    select * from {{ ref('int_cacheledger__prompted_calls') }}
),

compared as (
    select * from {{ ref('int_cacheledger__compared_sections') }}
),

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

section_order (section, section_number) as (
    values ('tools', 1), ('system', 2), ('settings', 3), ('opening', 4), ('history', 5)
),

sections as (
    select
        pairs.call_id,
        pairs.is_history,
        pairs.relation,
        pairs.rewrite_kind,
        pairs.first_path,
        pairs.fork_size,
        section_order.section,
        section_order.section_number,
        case section_order.section
            when 'tools' then {{ hash_key(['pairs.tools_hash', 'pairs.earlier_tools_hash']) }}
            when 'system' then {{ hash_key(['pairs.system_hash', 'pairs.earlier_system_hash']) }}
            when 'settings' then {{ hash_key(['pairs.settings_hash', 'pairs.earlier_settings_hash']) }}
            when 'opening' then {{ hash_key(['pairs.opening_hash', 'pairs.earlier_opening_hash']) }}
        end as pair_key,
        case section_order.section
            when 'tools' then 0
            when 'system' then calls.tools_end
            when 'history' then calls.opening_end
            else calls.system_end
        end as start_offset,
        case section_order.section
            when 'tools' then calls.tools_end
            when 'system' then calls.system_end - calls.tools_end
            when 'opening'
                then case when pairs.earlier_opening_hash is null then 0 else calls.opening_end - calls.system_end end
            when 'history' then pairs.shared_history_size
            else 0
        end as size,
        pairs.has_grown,
        -- Once mended, a conversation has all of its tools from the start, and a trimmed one opens with a kept turn.
        (section_order.section = 'tools' and pairs.is_history)
        or coalesce(section_order.section = 'opening' and pairs.rewrite_kind = 'history_trimmed', false)
            as is_kept_whole
    from pairs
    inner join calls on pairs.call_id = calls.call_id
    cross join section_order
),

joined as (
    select
        sections.*,
        compared.pair_key is not null as is_changed,
        compared.slight_kind,
        compared.is_same_set,
        compared.path,
        compared.tool_name,
        compared.index_in_path,
        compared.block_offset,
        compared.exact_offset,
        compared.value_kind,
        compared.first_line,
        compared.last_line,
        compared.last_shared_hash,
        case when not sections.is_kept_whole then compared.shared_end end as shared_end,
        case when not sections.is_kept_whole then compared.shared_block_end end as shared_block_end,
        compared.earlier_shared_end,
        case
            when compared.pair_key is null or sections.is_kept_whole then sections.size
            -- Two questions that have a few words in common share nothing worth caching.
            when sections.section = 'opening' and sections.relation = 'alike'
                and compared.shared_size < (select thresholds.stable_size from thresholds)
                then 0
            else compared.shared_size
        end as shared_size
    from sections
    left join compared on sections.pair_key = compared.pair_key
    where sections.size > 0 or compared.pair_key is not null
)

select
    call_id,
    is_history,
    section,
    section_number,
    start_offset,
    shared_size,
    last_shared_hash,
    case when shared_size > 0 then start_offset + coalesce(shared_end, size) end as shared_end,
    case when shared_size > 0 then start_offset + coalesce(shared_block_end, size) end as shared_block_end,
    case when shared_size > 0 then greatest(coalesce(earlier_shared_end, 0) - shared_size, 0) else 0 end
        as earlier_varying_size,
    case
        when section = 'history' then rewrite_kind
        when not is_changed then null
        when section = 'settings' then 'parameter_changed'
        when section = 'opening' and rewrite_kind = 'history_trimmed' then rewrite_kind
        when slight_kind is not null then slight_kind
        when section = 'tools' then case when is_same_set then 'tool_order' else 'tool_changed' end
        when section = 'opening' and has_grown and rewrite_kind is not null then 'history_edited'
        else 'text_changed'
    end as change_kind,
    case
        when section = 'history' then first_path
        when section = 'tools' and is_same_set and slight_kind is null then regexp_replace(path, '\[.*', '')
        else path
    end as path,
    tool_name,
    index_in_path,
    value_kind,
    first_line,
    last_line,
    start_offset + case when section = 'history' then fork_size else block_offset end as block_offset,
    start_offset + case when section = 'history' then fork_size else exact_offset end as exact_offset
from joined
