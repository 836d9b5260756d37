-- The timeline with each call's date, team and rates, and the tokens behind each what-if.
{{ config(materialized='view') }}

with calls as (
    select
        timeline.*,
        days.usage_date,
        days.span,
        teams.team,
        {{ listed(['source', 'provider', 'platform', 'model'], 'contexts') }},
        {{ listed(['hides_reads', 'hides_writes', 'hides_lifetime'], 'contexts') }},
        {{ listed(call_labels(), 'contexts') }},
        {{ is_on_plan('days.usage_date') }} as is_on_plan,
        {{ pricing('timeline', 'timeline.reported_cost_usd is not null') }} as pricing,
        rates.rate_id,
        rates.cost_basis as rate_basis,
        {{ listed(rate_columns(), 'rates') }},
        timeline.short_ttl_ms - {{ threshold('ping_margin_seconds') }} * 1000 as ping_period_ms,
        {{ break_even_pings('rates.write_rate', 'rates.read_rate') }} as most_pings
    from {{ ref('int_timeline') }} as timeline
    inner join {{ ref('int_contexts') }} as contexts on timeline.context_id = contexts.context_id
    {{ join_day('timeline.at_ms') }}
    {{ join_team('days.usage_date') }}
    {{ join_rates('timeline.started_at', 'timeline.prompt_tokens') }}
)

select
    *,
    {{ cost_basis() }} as cost_basis,
    {{ prefix_parts('rebuilt', '(read_tokens + missed_tokens)') }},
    {{ prefix_parts('baseline', 'coalesce(baseline_tokens, 0)') }},
    {{ prefix_parts('trimmed', 'greatest(coalesce(baseline_tokens, 0) - ' ~ threshold('trim_tokens') ~ ', 0)') }},
    {{ replayed_reads('short_ttl_ms') }} as short_ttl_reads,
    {{ replayed_reads('coalesce(long_ttl_ms, 0)', is_long=true) }} as long_ttl_reads,
    {{ replayed_reads('short_ttl_ms + coalesce(most_pings, 0) * ping_period_ms') }} as keep_alive_reads,
    -- Nobody knows that a call is the last, so the pings after that one are paid for too.
    (read_tokens + write_tokens) * least(coalesce(most_pings, 0), {{ quotient(
        'greatest(coalesce(case when has_id then ahead_ms else next_use_ms end, watched_ms) - 1, 0)', 'ping_period_ms'
    ) }}) as ping_tokens
from calls
