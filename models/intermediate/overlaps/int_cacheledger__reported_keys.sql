with

lines as (
    select * from {{ ref('int_cacheledger__report_lines') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
)

select
    labels.platform,
    labels.account,
    labels.api_key,
    labels.reported_key,
    labels.workspace,
    labels.key_form,
    lines.report_date,
    lines.model,
    lines.names_model,
    teams.team,
    cast(
        sum(lines.quantity) filter (where lines.has_stated_tokens or (not lines.is_bill and lines.kind != 'request'))
        as bigint
    ) as tokens,
    sum(lines.amount) filter (where lines.is_bill) as billed_usd
from lines
inner join labels on lines.label_set_id = labels.label_set_id
{{ join_team('lines.usage_date') }}
where labels.api_key is not null
    and not labels.is_subscription
    and lines.kind not in ('fee', 'capacity', 'credit', 'storage', 'web_search', 'audio', 'audio_read')
group by
    labels.platform, labels.account, labels.api_key, labels.reported_key, labels.workspace, labels.key_form,
    lines.report_date, lines.model, lines.names_model, teams.team
