-- Every copy of every call.
select
    records.record_hash,
    records.request_id,
    records.iteration,
    records.transport_id,
    records.id_may_repeat,
    records.copy_rank,
    records.started_at,
    records.ended_at,
    records.conversation_id,
    records.thread,
    records.follows,
    records.client_version,
    records.effort,
    records.diagnosis,
    records.explicit_cache,
    records.tags,
    records.is_rollup,
    {{ owner_labels() }},
    {{ meter_labels() }},
    {{ usage_columns() }}
{{ from_records('calls') }}
