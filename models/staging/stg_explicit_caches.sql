-- The latest sighting of each cache.
with sightings as (
    select
        records.name as cache_name,
        records.token_count,
        records.created_at,
        records.expires_at,
        min(records.deleted_at) over (partition by records.name) as deleted_at,
        row_number() over (
            partition by records.name
            order by
                records.updated_at desc, records.expires_at desc, files.source asc, records.team asc,
                records.api_key asc, records.workspace asc, files.path asc
        ) as recency,
        cast(null as varchar) as reported_tier,
        cast(null as varchar) as speed,
        cast(null as varchar) as reported_region,
        {{ owner_labels() }},
        {{ no_usage_labels() }}
    {{ from_records('explicit_caches') }}
)

select
    *,
    least(coalesce(deleted_at, expires_at), expires_at) as ended_at,
    {{ hash_key(labels()) }} as context_id
from sightings
-- A deletion alone says nothing of the cache.
where recency = 1 and token_count > 0
