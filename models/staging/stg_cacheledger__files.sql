select
    file_id,
    source,
    path,
    format,
    problem,
    is_failure,
    is_superseded,
    size,
    left_out_lines,
    content_digest,
    written_ns,
    path_team,
    path_user,
    path_account,
    load_id
from {{ source('cacheledger', 'files') }}
