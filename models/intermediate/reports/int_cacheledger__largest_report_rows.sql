with

report_rows as (
    select
        report_rows.*,
        {{ hash_key(['report_rows.product_key', 'coalesce(renamed.later_owner_key, report_rows.owner_key)']) }}
            as identity_key
    from {{ ref('int_cacheledger__described_report_rows') }} as report_rows
    left join {{ ref('int_cacheledger__renamed_owners') }} as renamed on report_rows.owner_key = renamed.owner_key
),

exports as (
    select
        *,
        sum(size) over same_export as export_size,
        -- Only a tie-break, so that the order of loading never decides between exports of one size.
        sum(checksum) over same_export as export_checksum,
        min(source) over same_export as export_source,
        min(default_team) over same_export as export_team,
        max(period_end) over (partition by file_id, load_id) as export_end
    from report_rows
    window same_export as (partition by identity_key, file_id, load_id)
),

-- An export's last day may have been cut short, unless it was saved later and no other export goes further.
finished as (
    select
        *,
        period_end < export_end
        or (written_ms >= end_ms and export_end = max(export_end) over (partition by identity_key)) as is_finished
    from exports
),

ranked as (
    select
        *,
        min(export_size) over (partition by identity_key) < export_size as has_smaller_copy,
        min(case when is_finished then export_size end) over (partition by identity_key) < export_size
            as has_smaller_finished_copy,
        dense_rank() over (
            partition by identity_key
            order by
                export_size desc, export_source asc, export_checksum desc, export_team asc, written_ms desc,
                file_id asc, load_id asc
        ) as export_rank
    from finished
)

select * from ranked
where export_rank = 1
