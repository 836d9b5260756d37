{%- set keys = ['platform', 'model', 'service_tier', 'region', 'is_peak', 'context_band'] -%}
{%- set cell = keys | join(', ') -%}
{%- set plain_rates = {
    'write_rate': 'input_rate', 'audio_input_rate': 'input_rate', 'audio_read_rate': 'read_rate'
} -%}
{%- set share = 'cast(1 - coalesce(discount.discount_percent, 0) * 0.01 as decimal(20, 8))' -%}

with {{ cacheledger.known_models_ctes() }},

{{ cacheledger.list_rates_ctes() }},

{{ cacheledger.contract_lines_ctes(cell) }},

-- Cut each cell's history wherever a list price or a line starts or ends.
edges as (
    {% for relation in ['list_rates', 'cell_lines'] %}
        {{ 'union distinct' if not loop.first }}
        select
            {{ cell }},
            valid_from
        from {{ relation }}
        union distinct
        select
            {{ cell }},
            valid_to
        from {{ relation }}
    {% endfor %}
),

periods as (
    select
        *,
        lead(valid_from) over (partition by {{ cell }} order by valid_from) as valid_to
    from edges
),

ranked_lines as (
    select
        periods.*,
        lines.line,
        lines.kind,
        row_number() over (
            partition by {{ listed(keys, 'periods') }}, periods.valid_from, lines.kind
            order by lines.specificity desc, lines.line asc
        ) as preference
    from periods
    left join cell_lines as lines
        on {{ equal_on(keys, 'periods', 'lines') }}
        and periods.valid_from >= lines.valid_from
        and periods.valid_from < lines.valid_to
    where periods.valid_to is not null
),

chosen as (
    select
        {{ cell }},
        {% for kind in ['card', 'patch', 'discount'] %}
            max(case when kind = '{{ kind }}' then line end) as {{ kind }}_line,
        {% endfor %}
        valid_from,
        valid_to
    from ranked_lines
    where preference = 1
    group by {{ cell }}, valid_from, valid_to
),

-- A card replaces the list's token rates, a patch sets single rates, and a discount lowers what is left.
rates as (
    select
        chosen.*,
        listed.long_above_tokens,
        {% for rate in cacheledger.token_rates() %}
            cast(coalesce(
                card.{{ rate }},
                patch.{{ rate }},
                case
                    when card.line is null then listed.{{ rate }} * {{ share }}
                    {% if rate in plain_rates %}
                        when listed.{{ rate }} = listed.{{ plain_rates[rate] }} then card.{{ plain_rates[rate] }}
                    {% endif %}
                end
            ) as decimal(18, 8)) as {{ rate }},
        {% endfor %}
        {% for rate in cacheledger.fee_rates() %}
            cast(coalesce(card.{{ rate }}, patch.{{ rate }}, listed.{{ rate }} * {{ share }}) as decimal(18, 8))
                as {{ rate }},
        {% endfor %}
        coalesce(card.line, discount.line, patch.{{ cacheledger.token_rates() | join(', patch.') }}) is not null
            as is_contract,
        concat_ws(' and ', cast(coalesce(card.line, discount.line) as varchar), cast(patch.line as varchar))
            as line_numbers,
        listed.source
    from chosen
    left join list_rates as listed
        on {{ equal_on(keys, 'chosen', 'listed') }}
        and chosen.valid_from >= listed.valid_from
        and chosen.valid_from < listed.valid_to
    left join price_lines as card on chosen.card_line = card.line
    left join price_lines as patch on chosen.patch_line = patch.line
    left join price_lines as discount on chosen.discount_line = discount.line
    where listed.model is not null or (card.line is not null and chosen.context_band = 'base')
)

select
    {{ cacheledger.rate_id(
        "concat_ws('|', platform, model, service_tier, region, cast(is_peak as varchar), context_band, "
        ~ "substr(cast(valid_from as varchar), 1, 19))"
    ) }} as rate_id,
    {{ cell }},
    cast(case when context_band = 'long' then long_above_tokens + 1 else 0 end as bigint) as min_prompt_tokens,
    coalesce(case when context_band = 'base' then long_above_tokens end, {{ cacheledger.longest_prompt() }})
        as max_prompt_tokens,
    valid_from,
    valid_to,
    case when is_contract then 'contract' else 'list' end as cost_basis,
    {{ (cacheledger.token_rates() + cacheledger.fee_rates()) | join(', ') }},
    case when line_numbers = '' then source else 'prices.csv line ' || line_numbers end as source
from rates
