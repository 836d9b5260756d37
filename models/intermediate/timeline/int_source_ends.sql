-- How far each source has been watched. A write whose lifetime runs past this is still open.
with ends as (
    select
        file_id,
        max(started_at) as last_call_at
    from {{ source('raw', 'calls') }}
    group by file_id
)

select
    files.source,
    {{ epoch_ms('max(ends.last_call_at)') }} as last_call_ms
from ends
inner join {{ source('raw', 'files') }} as files on ends.file_id = files.file_id
group by files.source
