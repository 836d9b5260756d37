{% set summed = counts() + prefix_columns('rebuilt') + prefix_columns('baseline') + prefix_columns('trimmed') + [
    'wasted_short_tokens', 'wasted_long_tokens', 'missed_tokens'
] %}
{% set keys = ['conversation_id', 'context_id', 'team', 'cost_basis', 'pricing', 'rate_id'] %}
{% set labels = [
    'source', 'team', 'provider', 'platform', 'model', 'cost_basis', 'workload', 'agent', 'thread', 'user_name',
    'project'
] %}
{% set conversation = 'conversation_id, account, workspace' %}
{% set events = {
    'request_count': 'true',
    'miss_count': 'miss_cause is not null',
    'idle_gap_count': 'coalesce(switch_gap_ms, gap_ms) > lifetime_ms',
    'compaction_count': "follows = 'compaction'",
    'model_switch_count': 'switch_gap_ms is not null'
} %}

-- Tokens are summed for each rate before they are priced.
with parts as (
    select
        {{ listed(keys) }},
        min(at_ms) as first_ms,
        min(started_at) as started_at,
        max(started_at) as last_call_at,
        min(usage_date) as usage_date,
        min_by(baseline_tokens, at_ms) as baseline_tokens,
        max(prompt_tokens) as peak_prompt_tokens,
        max(coalesce(switch_gap_ms, gap_ms)) as longest_gap_ms,
        {% for name, condition in events.items() %}
            count(*) filter (where {{ condition }}) as {{ name }},
        {% endfor %}
        {% for column in summed %}
            {{ total(column) }} as {{ column }},
        {% endfor %}
        {% for event in ['compaction', 'clear'] %}
            {% for column in ['write_tokens', 'long_write_tokens'] %}
                {{ total("case when follows = '" ~ event ~ "' then " ~ column ~ ' else 0 end') }}
                    as {{ event }}_{{ column }},
            {% endfor %}
        {% endfor %}
        {% for rate in rate_columns() %}
            max({{ rate }}) as {{ rate }},
        {% endfor %}
        sum(reported_cost_usd) as reported_cost_usd
    from {{ ref('int_priced_calls') }}
    where conversation_id is not null
    group by {{ listed(keys) }}
),

costs as (
    select
        parts.*,
        {{ listed(['source', 'provider', 'platform', 'model', 'hides_reads', 'hides_writes'], 'contexts') }},
        {{ listed(call_labels(), 'contexts') }},
        {{ select_as(cost_parts()) }}
    from parts
    inner join {{ ref('int_contexts') }} as contexts on parts.context_id = contexts.context_id
),

measures as (
    select
        {{ conversation }},
        {{ listed(['first_ms', 'started_at', 'last_call_at', 'usage_date', 'baseline_tokens']) }},
        {{ listed(labels) }},
        {{ listed(['peak_prompt_tokens', 'longest_gap_ms', 'missed_tokens'] + (events | list)) }},
        {{ select_as(usage_measures()) }},
        case when not hides_writes then {{ premium('wasted_short_tokens', 'wasted_long_tokens') }} end as wasted_usd,
        {{ rebuild_cost() }} as rebuild_cost_usd,
        {{ prefix_cost('baseline') }} as baseline_cost_usd,
        {{ prefix_cost('baseline') }} - {{ prefix_cost('trimmed') }} as trim_savings_usd,
        {% for event in ['compaction', 'clear'] %}
            {{ cost([
                (event ~ '_write_tokens - ' ~ event ~ '_long_write_tokens', 'write_rate'),
                (event ~ '_long_write_tokens', 'long_write_rate')
            ]) }} as {{ event }}_cost_usd,
        {% endfor %}
        row_number() over (
            partition by {{ conversation }}
            order by uncached_tokens + read_tokens + write_tokens desc, first_ms asc, {{ listed(labels) }}
        ) as size_rank
    from costs
)

select
    {{ conversation }},
    min(usage_date) as usage_date,
    min(started_at) as started_at,
    max(last_call_at) as last_call_at,
    {% for label in labels %}
        min_by({{ label }}, size_rank) filter (where {{ label }} is not null) as {{ label }},
    {% endfor %}
    {{ sums((events | list) + [
        'cache_read_tokens', 'cache_write_tokens', 'total_input_tokens', 'output_tokens', 'unpriced_tokens',
        'missed_tokens', 'cost_usd', 'net_savings_usd', 'wasted_usd', 'rebuild_cost_usd', 'baseline_cost_usd',
        'trim_savings_usd', 'compaction_cost_usd', 'clear_cost_usd'
    ]) }},
    {{ ratio('sum(cache_read_tokens)', 'sum(total_input_tokens)') }} as cache_hit_rate,
    min_by(baseline_tokens, first_ms * 1000 + size_rank) as baseline_tokens,
    max(peak_prompt_tokens) as peak_prompt_tokens,
    max(longest_gap_ms) / 1000e0 as longest_gap_seconds
from measures
group by {{ conversation }}
