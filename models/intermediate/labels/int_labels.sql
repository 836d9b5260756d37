-- Each combination of labels on any record.
{% for records in ['int_calls', 'stg_usage_buckets', 'stg_billed_costs', 'stg_explicit_caches'] %}
    {{ 'union distinct' if not loop.first }}
    select distinct
        context_id,
        {{ listed(labels()) }}
    from {{ ref(records) }}
{% endfor %}
