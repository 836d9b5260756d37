select
    estimate,
    summary,
    case estimate
        when 'compact_earlier'
            then 'This compacts every conversation at ' || {{ with_commas('limit_tokens') }}
                || ' tokens, or later if that would not halve it.'
        else 'This restarts every long conversation that went cold in a break of over '
            || cast({{ quotient('pause_seconds', 60) }} as varchar) || ' minutes.'
    end || ' It assumes a summary of ' || {{ with_commas('summary_tokens') }}
    || ' tokens, and that the work goes on as well from the first prompt plus '
    || {{ with_commas('carried_tokens') }} || ' tokens.' as assumption,
    remedy
from {{ ref('cacheledger__context_habits') }}
