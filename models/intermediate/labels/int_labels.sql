-- Each combination of labels on any record, and the first call that had it.
{% set tail = incremental_tail() %}

with sightings as (
    select
        context_id,
        {{ listed(labels()) }},
        started_at
    from {{ ref('int_calls') }}
    {% if not tail.is_whole %} where started_at >= {{ tail.start }} {% endif %}
    {% for records in ['stg_usage_buckets', 'stg_billed_costs', 'stg_explicit_caches'] %}
        -- Other records are few. A time after every tail has their labels found afresh in each build.
        union all
        select
            context_id,
            {{ listed(labels()) }},
            timestamp '9999-01-01 00:00:00' as started_at
        from {{ ref(records) }}
    {% endfor %}
),

labels as (
    select
        context_id,
        {% for label in labels() %}
            any_value({{ label }}) as {{ label }},
        {% endfor %}
        min(started_at) as started_at
    from sightings
    group by context_id
)

select * from labels
{% if not tail.is_whole %} where context_id not in (select kept.context_id from {{ this }} as kept) {% endif %}
