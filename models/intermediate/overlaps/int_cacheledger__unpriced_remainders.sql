with

remainders as (
    select * from {{ ref('int_cacheledger__report_remainders') }}
),

unpriced_calls as (
    select
        group_key,
        team,
        cast(sum(quantity) as bigint) as tokens
    from {{ ref('int_cacheledger__overlap_groups') }}
    where line_id is null and is_unpriced and kind != 'request' and group_model is not null
    group by group_key, team
)

select
    remainders.line_id,
    unpriced_calls.team,
    {{ share('remainders.remainder', 'unpriced_calls.tokens', 'remainders.line_id', 'unpriced_calls.team') }} as amount
from remainders
inner join unpriced_calls on remainders.group_key = unpriced_calls.group_key
where remainders.is_bill and remainders.is_in_dollars and remainders.remainder > 0
