select
    {{ call_keys() }},
    workload,
    write_tokens as cache_write_tokens,
    {{ select_as(ledger_measures()) }},
    waste_reason,
    ledger_method
from {{ ref('int_priced_calls') }}
where write_tokens > 0
