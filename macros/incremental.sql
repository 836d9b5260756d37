{#
    Call-level tables replace their tail: every row from the earliest moment that the loads since their last
    build can have changed. Each build leaves a mark, with the load and the settings that it saw, so a table that
    a failed run left behind catches up by itself.

    A model starts with `set tail = incremental_tail()`. `tail.start` is where its new rows begin, and
    `tail.lead_in` is a horizon earlier. Teams, prices and the time zone join after the timeline, so only a
    model that `is_priced` starts afresh when they change.
#}
{% macro incremental_tail(is_priced=false) %}
    {{ config(
        materialized='incremental',
        pre_hook='{{ cacheledger.delete_tail() }}',
        post_hook='{{ cacheledger.leave_mark() }}'
    ) }}
    {% set tail = cacheledger.find_tail(is_priced) %}
    {# The hooks are rendered later, and share nothing with the model but its node in the graph. #}
    {% if execute %}{% do graph.nodes[model.unique_id].update(tail=tail) %}{% endif %}
    {{ return(tail) }}
{% endmacro %}

{% macro delete_tail() %}
    {% if is_incremental() %}
        {% set tail = graph.nodes[model.unique_id].tail %}
        delete from {{ this }} {% if not tail.is_whole %} where started_at >= {{ tail.start }} {% endif %}
    {% endif %}
{% endmacro %}

{% macro leave_mark() %}
    {% if execute %}
        {% set tail, marks = graph.nodes[model.unique_id].tail, cacheledger.marks_beside(this) %}
        insert into {{ marks }}
        select
            coalesce(max(mark), 0) + 1,
            '{{ this.identifier }}',
            {{ tail.load_id }},
            '{{ tail.digest }}',
            {{ tail.start }}
        from {{ marks }}
    {% endif %}
{% endmacro %}

{% macro marks_beside(relation) %}{{ return(relation.incorporate(path={'identifier': 'build_marks'})) }}{% endmacro %}

{% macro find_tail(is_priced) %}
    {# Named before the early return, so that dbt sees these dependencies when it parses. #}
    {% set state, loads = source('raw', 'state'), source('raw', 'loads') %}
    {% set horizon_ms, latest_names = cacheledger.horizon_ms(), cacheledger.latest_names() %}
    {% set tail = {'is_whole': true, 'start': cacheledger.timestamp_at(0)} %}
    {% if not execute or flags.WHICH not in ('run', 'build', 'retry') %}{{ return(tail) }}{% endif %}

    {% set marks = cacheledger.marks_beside(this) %}
    {% do run_query('create table if not exists ' ~ marks
        ~ ' (mark bigint, model varchar, load_id bigint, digest varchar, replaced_from timestamp(6))') %}
    {% set pricing_settings = ['settings', 'team_rules', 'user_prices'] if is_priced else [] %}
    {% set query %}
        with latest as (
            select max_by(load_id, mark) as load_id, max_by(digest, mark) as digest from {{ marks }}
            where model = '{{ this.identifier }}'
        )
        select
            (select digest from latest) as built_digest,
            (select coalesce(max(load_id), 0) from {{ loads }}) as load_id,
            (
                select {{ cacheledger.epoch_ms('min(changed_from)') }} from {{ loads }}
                where load_id > (select load_id from latest)
            ) as changed_ms,
            {{ horizon_ms }} as horizon_ms,
            version() as engine,
            (
                select coalesce(sum({{ cacheledger.hash_key(['kind', 'id', 'name']) }} % 1000003), 0)
                from ({{ latest_names }}) as names
            ) as names,
            {% for table in ['sources', 'user_aliases', 'rule_tags'] + pricing_settings %}
                max(case when key = 'settings.{{ table }}' then value end) as {{ table }}_digest,
            {% endfor %}
            max(case when key = 'format_version' then value end) as format_version
        from {{ state }}
    {% endset %}
    {% set found = run_query(query)[0] %}
    {% if found.format_version is none %}
        {{ exceptions.raise_compiler_error('The raw tables are incomplete. Let `cacheledger ship` finish first.') }}
    {% endif %}

    {% set inputs = (found | list)[4:] + [var('cacheledger_version')] %}
    {% for id, node in graph.nodes | dictsort if id.startswith(('model.cacheledger.', 'seed.cacheledger.')) %}
        {% do inputs.append(node.checksum.checksum) %}
    {% endfor %}
    {% do tail.update(load_id=found.load_id | int, digest=local_md5(inputs | join(' '))) %}

    {% if is_incremental() and found.built_digest == tail.digest %}
        {% set after_every_call_ms = 4200000000000 %}
        {% set reach_ms = (found.changed_ms or after_every_call_ms) | int - found.horizon_ms | int %}
        {% set start_ms = reach_ms - reach_ms % cacheledger.span_ms() %}
        {% do tail.update(
            is_whole=false,
            start=cacheledger.timestamp_at(start_ms),
            lead_in=cacheledger.timestamp_at(start_ms - found.horizon_ms | int)
        ) %}
    {% endif %}
    {{ return(tail) }}
{% endmacro %}
