{#
    Labels say whose a record is and how it is priced. Few combinations occur, so each is resolved once, in
    int_contexts, and records carry only its hash: the context id.
#}
{% macro attribution_labels() %}
    {{ return([
        'reported_model', 'reported_platform', 'reported_provider', 'account', 'workspace', 'api_key', 'user_name',
        'project', 'record_team', 'source_team', 'rule_tags', 'plan_source', 'covered_by', 'reported_tier', 'speed',
        'reported_region', 'agent', 'thread'
    ]) }}
{% endmacro %}

{% macro labels() %}
    {{ return(attribution_labels() + [
        'source', 'quirk', 'is_subscription', 'is_charged', 'is_cost_billed', 'has_write_count', 'has_write_split',
        'is_rollup'
    ]) }}
{% endmacro %}

{# A raw table, named `records`, beside what its file and its source's settings say. #}
{% macro from_records(table) -%}
    from {{ source('raw', table) }} as records
    inner join {{ source('raw', 'files') }} as files on records.file_id = files.file_id
    left join {{ source('raw', 'sources') }} as sources on files.source = sources.source
{%- endmacro %}

{# Which export a row of a report or bill is from, and what it covers. #}
{% macro report_columns() -%}
    records.file_id,
    records.load_id,
    records.period_start,
    records.period_end,
    records.own_date,
    records.grouped_by,
    records.context_band
{%- endmacro %}

{% macro owner_labels() -%}
    files.source,
    records.model as reported_model,
    coalesce(sources.platform, lower(records.platform)) as reported_platform,
    coalesce(lower(records.provider), sources.provider) as reported_provider,
    coalesce(files.path_account, sources.account, records.account) as account,
    records.workspace,
    records.api_key,
    coalesce(records."user", files.path_user) as user_name,
    records.project,
    records.team as record_team,
    coalesce(files.path_team, sources.team) as source_team,
    -- Tags often differ on every call, so they are a label only where a team rule reads them.
    case when (select count(tag) from {{ source('raw', 'team_rules') }}) > 0 then records.tags end as rule_tags,
    case when sources.monthly_fee_usd is not null then files.source end as plan_source,
    sources.covered_by
{%- endmacro %}

{% macro meter_labels() -%}
    records.service_tier as reported_tier,
    records.speed,
    records.region as reported_region
{%- endmacro %}

{# For records that are not usage. #}
{% macro no_usage_labels() -%}
    cast(null as varchar) as agent,
    cast(null as varchar) as thread,
    cast(null as varchar) as quirk,
    false as is_subscription,
    true as is_charged,
    false as is_cost_billed,
    true as has_write_count,
    true as has_write_split,
    true as is_rollup
{%- endmacro %}

{# Disjoint counts. An input too small to hold what the source says it includes does not include it. #}
{% macro usage_columns() -%}
    {%- set writes = 'coalesce(records.cache_write_tokens, 0)' -%}
    {%- set held_reads = 'case when records.input_includes_reads then records.cache_read_tokens else 0 end' -%}
    {%- set held_writes = 'case when records.input_includes_writes then ' ~ writes ~ ' else 0 end' -%}
    case
        when records.input_tokens >= {{ held_reads }} + {{ held_writes }}
            then records.input_tokens - {{ held_reads }} - {{ held_writes }}
        when records.input_tokens >= {{ held_reads }} then records.input_tokens - {{ held_reads }}
        else records.input_tokens
    end as uncached_tokens,
    records.cache_read_tokens as read_tokens,
    {{ writes }} as write_tokens,
    least(coalesce(records.cache_write_long_tokens, 0), {{ writes }}) as long_write_tokens,
    records.output_tokens + records.extra_output_tokens as output_tokens,
    greatest(records.audio_input_tokens, records.audio_read_tokens) as audio_tokens,
    least(records.audio_read_tokens, records.cache_read_tokens) as audio_read_tokens,
    records.web_search_count,
    -- Clients report $0 for a model that they cannot price.
    case when records.reported_cost_usd > 0 or records.is_cost_billed then records.reported_cost_usd end
        as reported_cost_usd,
    records.agent,
    case
        when records.input_tokens < {{ held_reads }} + {{ held_writes }} then 'input_below_cache_counts'
        else records.quirk
    end as quirk,
    records.is_subscription,
    records.is_charged,
    records.is_cost_billed,
    records.cache_write_tokens is not null as has_write_count,
    records.cache_write_long_tokens is not null or {{ writes }} = 0 as has_write_split
{%- endmacro %}

{% macro counts() %}
    {{ return([
        'uncached_tokens', 'read_tokens', 'write_tokens', 'long_write_tokens', 'output_tokens', 'audio_tokens',
        'audio_read_tokens', 'web_search_count'
    ]) }}
{% endmacro %}

{% macro call_details() %}
    {{ return(['conversation_id', 'follows', 'client_version', 'effort', 'diagnosis', 'explicit_cache', 'tags']) }}
{% endmacro %}

{# What call-level marts show of a context, beside the daily keys. #}
{% macro call_labels() %}
    {{ return([
        'workload', 'account', 'workspace', 'api_key', 'user_name', 'project', 'agent', 'thread', 'service_tier',
        'region'
    ]) }}
{% endmacro %}

{# The name behind each key and workspace id, as last loaded. #}
{% macro latest_names() -%}
    select kind, id, max_by(name, load_id) as name
    from (
        select kind, id, load_id, max(name) as name
        from {{ source('raw', 'names') }}
        group by kind, id, load_id
    ) as sightings
    group by kind, id
{%- endmacro %}
