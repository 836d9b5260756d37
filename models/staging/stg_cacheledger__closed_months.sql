select
    usage_month,
    closed_at
from {{ source('cacheledger', 'closed_months') }}
