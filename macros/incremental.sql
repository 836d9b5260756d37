{#
    Call-level tables replace their tail: every row from the earliest moment that the loads since their last
    build can have changed. Each row records the load and the settings that it was built from, so a table
    that a failed run left behind catches up by itself.

    `settings` names the raw settings tables that the model depends on.
#}
{% macro tail(settings) %}
    {% set relations = {
        'state': source('raw', 'state'), 'names': source('raw', 'names'), 'loads': source('raw', 'loads'),
        'calls': source('raw', 'calls'), 'files': source('raw', 'files'), 'horizon': threshold('horizon_seconds')
    } %}
    {% set tail = {'stamp': "cast(0 as bigint) as built_load_id, '' as built_digest", 'is_whole': true} %}
    {% if not execute or flags.WHICH not in ('run', 'build') %}
        {{ return(tail) }}
    {% endif %}

    {% set load_id, digest = _build_inputs(relations, settings) %}
    {% do tail.update(stamp="cast(%d as bigint) as built_load_id, '%s' as built_digest" % (load_id, digest)) %}
    {% if is_incremental() %}
        {% set built = run_query('select max(built_load_id), min(built_digest) from ' ~ this)[0] %}
        {% if built[1] == digest %}
            {% set changed_ms, horizon_ms = _earliest_change(relations, built[0] | int) %}
            {% set span = (changed_ms - horizon_ms) // span_ms() %}
            {% do tail.update(
                is_whole=false,
                span=span,
                start=_timestamp(span * span_ms()),
                lead_in=_timestamp(span * span_ms() - horizon_ms)
            ) %}
        {% endif %}
    {% endif %}
    {{ return(tail) }}
{% endmacro %}

{# A pre-hook. #}
{% macro delete_tail(settings, column='started_at') %}
    {% if is_incremental() %}
        {% set tail = cacheledger.tail(settings) %}
        delete from {{ this }}
        {% if not tail.is_whole %}where {{ column }} >= {{ tail.span if column == 'span' else tail.start }}{% endif %}
    {% endif %}
{% endmacro %}

{# Teams, prices and the time zone join after the timeline, so editing them leaves it alone. #}
{% macro timeline_settings() %}{{ return(['sources', 'user_aliases', 'rule_tags']) }}{% endmacro %}

{% macro pricing_settings() %}
    {{ return(cacheledger.timeline_settings() + ['settings', 'team_rules', 'user_prices']) }}
{% endmacro %}

{% macro _build_inputs(relations, settings) %}
    {% set rows = run_query(
        "select key, value from " ~ relations.state
        ~ " union all select 'engine', version()"
        ~ " union all select 'load', cast(coalesce(max(load_id), 0) as varchar) from " ~ relations.loads
        ~ " union all select 'names', cast(coalesce(sum(name_hash % 1000000007), 0) as varchar) from ("
        ~ "select distinct " ~ hash_key(['kind', 'id', 'name']) ~ " as name_hash from " ~ relations.names ~ ") as names"
    ) %}
    {% set state = dict(rows | map('list')) %}
    {% set parts = [state.engine, state.names, var('cacheledger_version')] %}
    {% for table in settings %}
        {% do parts.append(state['settings.' ~ table]) %}
    {% endfor %}
    {% for id, node in graph.nodes | dictsort if id.startswith(('model.cacheledger.', 'seed.cacheledger.')) %}
        {% do parts.append(node.checksum.checksum) %}
    {% endfor %}
    {{ return((state.load | int, local_md5(parts | join(' '))[:12])) }}
{% endmacro %}

{# A source's open writes close when it grows, however long ago its last record was. #}
{% macro _earliest_change(relations, built_load_id) %}
    {% set query %}
        select {{ epoch_ms('min(changed_at)') }}, {{ relations.horizon }} * 1000
        from (
            select earliest_call_at as changed_at from {{ relations.loads }} where load_id > {{ built_load_id }}
            union all
            select max(calls.started_at) filter (where calls.load_id <= {{ built_load_id }})
            from {{ relations.calls }} as calls
            inner join {{ relations.files }} as files on calls.file_id = files.file_id
            group by files.source
            having max(calls.load_id) > {{ built_load_id }}
        ) as changes
    {% endset %}
    {% set row = run_query(query)[0] %}
    {% set after_every_call = 4200000000000 %}
    {{ return(((row[0] or after_every_call) | int, row[1] | int)) }}
{% endmacro %}

{% macro _timestamp(at_ms) -%}
    timestamp '{{ modules.datetime.datetime(1970, 1, 1) + modules.datetime.timedelta(milliseconds=at_ms) }}'
{%- endmacro %}
