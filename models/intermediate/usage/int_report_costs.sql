-- What reports add to the calls, in the shape of call totals. A usage report gives tokens, which we price.
-- A bill gives dollars, from which we estimate tokens.
{{ config(materialized='view') }}

with lines as (
    select
        lines.*,
        teams.team,
        {{ listed(['provider', 'hides_reads', 'hides_writes', 'hides_lifetime'], 'contexts') }},
        {{ is_on_plan('lines.usage_date') }} as is_on_plan,
        remainders.line_id is not null as is_remainder,
        case when lines.amount is not null then coalesce(remainders.remainder, lines.amount) end as left_amount,
        coalesce(remainders.remainder, lines.quantity) as left_quantity,
        {{ by_kind('rate', 'lines.kind') }} as kind_rate,
        case when remainders.line_id is null then coalesce(waste.unread_tokens, 0) else 0 end as unread_tokens,
        coalesce(waste.is_closed, false) as is_closed
    from {{ ref('int_report_lines') }} as lines
    inner join {{ ref('int_contexts') }} as contexts on lines.context_id = contexts.context_id
    {{ join_team('lines.usage_date') }}
    left join {{ ref('int_report_remainders') }} as remainders on lines.line_id = remainders.line_id
    left join {{ ref('int_report_waste') }} as waste on lines.line_id = waste.line_id
    where remainders.remainder is distinct from 0
),

counted as (
    select
        *,
        cast(case
            when not is_bill then case when kind = 'unitemised' then 0 else left_quantity end
            when kind in ('fee', 'credit', 'storage', 'web_search') then 0
            when quantity is not null then round(quantity * coalesce({{ ratio('left_amount', 'amount') }}, 1))
            else
                round(
                    1000000 * {{ ratio('left_amount', 'kind_rate') }}
                    * case when rate_basis = 'list' then coalesce({{ ratio('list_amount', 'amount') }}, 1) else 1 end
                )
        end as bigint) as tokens,
        case
            when is_bill and (kind_rate is not null or kind in ('fee', 'credit', 'storage', 'web_search')) then 'rates'
            when is_bill then 'reported'
            when input_rate is null and has_reported_cost then 'reported'
            when input_rate is not null and (kind_rate is not null or kind not like 'cache%') then 'rates'
            else 'none'
        end as pricing
    from lines
),

widened as (
    select
        *,
        {% for column, kinds in {
            'uncached_tokens': ['uncached_input'], 'read_tokens': ['cache_read'], 'output_tokens': ['output'],
            'write_tokens': ['cache_write_short', 'cache_write_long'], 'long_write_tokens': ['cache_write_long'],
            'audio_tokens': ['audio'], 'audio_read_tokens': ['audio_read'], 'web_search_count': ['web_search']
        }.items() %}
            case when kind in {{ one_of(kinds) }} or tokens is null then tokens else 0 end as {{ column }},
        {% endfor %}
        {% for life in ['short', 'long'] %}
            {% for fate, tokens in {
                'wasted': 'case when is_closed then unread_tokens else 0 end',
                'open': 'case when is_closed then 0 else unread_tokens end',
                'unknown': 'tokens - unread_tokens'
            }.items() %}
                case when kind = 'cache_write_{{ life }}' or tokens is null then {{ tokens }} else 0 end
                    as {{ fate }}_{{ life }}_tokens,
            {% endfor %}
        {% endfor %}
        case when kind = 'request' then tokens end as request_count,
        coalesce(left_amount, 0) as reported_cost_usd
    from counted
)

{% set billed_kinds = {'unitemised_cost_usd': ['unitemised', 'fee', 'credit']} %}
{% for kind, parts in line_kinds().items() if parts[2] %}{% do billed_kinds.setdefault(parts[2], [kind]) %}{% endfor %}
select
    {{ listed(['context_id', 'usage_date', 'report_date', 'team', 'provider', 'platform', 'model', 'pricing']) }},
    {{ listed(['hides_reads', 'hides_writes', 'request_count'] + counts() + ledger_counts()[1:] + rate_columns()) }},
    0 * tokens as read_back_tokens,
    case when is_bill and not is_on_plan then 'reported' else {{ cost_basis() }} end as cost_basis,
    case when is_bill then 'bill' when is_remainder then 'remainder' else 'report' end as origin,
    case when not is_on_plan then account end as report_account,
    is_bill or (pricing = 'rates' and (is_rate_uncertain or hides_reads or hides_writes or hides_lifetime))
        as is_estimate,
    {% for name, computed in cost_parts().items() %}
        {% if name in billed_kinds %}
            case
                when not is_bill then {{ computed }}
                when kind in {{ one_of(billed_kinds[name]) }} then left_amount
                when kind != 'unitemised' then {{ money(0) }}
            end as {{ name }},
        {% else %}
            {{ computed }} as {{ name }},
        {% endif %}
    {% endfor %}
    case when is_bill and kind = 'storage' then left_amount when pricing != 'none' then 0 end as storage_cost_usd
from widened
