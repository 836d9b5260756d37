{# The rows of `models`, which has the columns of `known_models` and a platform, with their cache rules. #}
{% macro with_cache_rules(models, grain) -%}
    select * from (
        select
            models.*,
            rules.short_ttl_seconds,
            rules.long_ttl_seconds,
            rules.max_ttl_seconds,
            rules.granularity_tokens,
            case
                when models.has_write_rate then true
                else coalesce(rules.bills_writes, models.has_write_rate)
            end as bills_writes,
            rules.needs_opt_in,
            rules.can_keep_alive,
            rules.reads_refresh_long_ttl,
            rules.cache_scope,
            row_number() over (
                partition by {% for column in grain %}models.{{ column }}{{ ', ' if not loop.last }}{% endfor %}
                order by rules.family nulls last, rules.platform nulls last
            ) as preference
        from {{ models }} as models
        left join {{ ref('cache_rules') }} as rules
            on models.provider = rules.provider
            and (rules.family is null or rules.family = models.family)
            and (rules.platform is null or rules.platform = models.platform)
    ) as ruled
    where preference = 1
{%- endmacro %}
