with

billing_keys as (
    select * from {{ ref('int_cacheledger__billing_keys') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

lines as (
    select * from {{ ref('int_cacheledger__report_lines') }}
),

kinds as (
    select * from {{ ref('cacheledger__line_kinds') }}
),

call_lines as (
    select
        calls.report_account as account,
        calls.platform,
        calls.report_date,
        calls.label_set_id,
        calls.team,
        calls.priced_by = 'none' as is_unpriced,
        calls.input_rate,
        kinds.kind,
        cast(sum({{ count_of_kind('calls') }}) as bigint) as quantity,
        sum({{ cost_of_kind('calls') }}) as amount
    from {{ ref('int_cacheledger__call_costs') }} as calls
    cross join kinds
    where calls.report_account is not null
    group by
        calls.report_account, calls.platform, calls.report_date, calls.label_set_id, calls.team,
        calls.priced_by = 'none', calls.input_rate, kinds.kind
),

unnamed_models as (
    select
        call_lines.account,
        call_lines.platform,
        call_lines.report_date,
        labels.model
    from call_lines
    inner join labels on call_lines.label_set_id = labels.label_set_id
    except
    select
        account,
        platform,
        report_date,
        model
    from lines
),

unnamed_days as (
    select distinct
        account,
        platform,
        report_date
    from unnamed_models
),

sides as (
    select
        lines.line_id,
        lines.is_bill,
        lines.has_stated_tokens,
        lines.names_model,
        lines.account,
        lines.platform,
        lines.report_date,
        lines.label_set_id,
        lines.input_rate,
        lines.kind,
        lines.quantity,
        lines.amount,
        null as team,
        null as is_unpriced
    from lines
    inner join labels on lines.label_set_id = labels.label_set_id
    left join unnamed_days
        on lines.account = unnamed_days.account
        and lines.platform = unnamed_days.platform
        and lines.report_date = unnamed_days.report_date
    where lines.kind not in ('fee', 'capacity', 'credit', 'storage')
        and not labels.is_subscription
        and exists (
            select 1 from call_lines
            where call_lines.account = lines.account
                and call_lines.platform = lines.platform
                and call_lines.report_date = lines.report_date
        )
        -- A cloud's line that we could not place may be for calls, but only if no line names their model.
        and (lines.sku is null or lines.names_model or unnamed_days.report_date is not null)
    union all
    select
        null as line_id,
        null as is_bill,
        null as has_stated_tokens,
        true as names_model,
        call_lines.account,
        call_lines.platform,
        call_lines.report_date,
        call_lines.label_set_id,
        call_lines.input_rate,
        call_lines.kind,
        call_lines.quantity,
        call_lines.amount,
        call_lines.team,
        call_lines.is_unpriced
    from call_lines
    where call_lines.quantity > 0 or call_lines.amount > 0
)

select
    sides.*,
    labels.model,
    billing_keys.api_key,
    billing_keys.key_form,
    billing_keys.is_providers_key,
    labels.workspace,
    labels.hides_reads,
    labels.hides_writes,
    labels.hides_lifetime,
    {{ hash_key(['sides.account', 'sides.platform', 'sides.report_date']) }} as day_key
from sides
inner join labels on sides.label_set_id = labels.label_set_id
inner join billing_keys on sides.label_set_id = billing_keys.label_set_id
