select
    usage_month,
    team,
    platform,
    basis,
    sum(usage_usd) as usage_usd,
    sum(fees_usd) as fees_usd,
    sum(credits_usd) as credits_usd,
    sum(charge_usd) as charge_usd,
    cast(sum(unpriced_tokens) as bigint) as unpriced_tokens,
    sum(list_cost_usd) as list_cost_usd,
    sum(contract_cost_usd) as contract_cost_usd,
    sum(discount_usd) as discount_usd,
    corrects_month,
    is_closed
from {{ ref('cacheledger', 'fct_chargeback_lines') }}
group by usage_month, team, platform, basis, corrects_month, is_closed
-- Dollars that only moved within a team, as from one key to another, adjust nothing.
having basis != 'adjustment' or sum(usage_usd) != 0 or sum(fees_usd) != 0 or sum(credits_usd) != 0
    or sum(unpriced_tokens) != 0
