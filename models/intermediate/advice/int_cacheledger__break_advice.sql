with

breaks as (
    select * from {{ ref('int_cacheledger__break_savings') }}
),

scopes as (
    select * from {{ ref('int_cacheledger__advice_scopes') }}
),

kinds as (
    select * from {{ ref('cacheledger__break_kinds') }}
),

recurring_kinds as (
    select
        breaks.scope_key,
        breaks.action,
        breaks.break_kind,
        sum(breaks.break_count) as break_count,
        sum(breaks.most_savings_usd) as most_savings_usd
    from breaks
    inner join kinds on breaks.break_kind = kinds.break_kind
    group by breaks.scope_key, breaks.action, breaks.break_kind
    having sum(breaks.recurrence_count) >= min(kinds.least_recurrences)
),

places as (
    select
        breaks.scope_key,
        breaks.action,
        breaks.break_kind,
        breaks.break_at,
        breaks.break_detail,
        breaks.value_kind,
        min(recurring_kinds.break_count) as kind_count,
        2 * sum(breaks.break_count) < min(recurring_kinds.break_count) and breaks.break_detail is null as is_moving,
        sum(breaks.history_count) > 0 as is_in_conversation,
        {{ quotient('sum(breaks.following_tokens)', 'sum(breaks.break_count)') }} as following_tokens,
        {{ quotient('sum(breaks.lost_tokens)', 'sum(breaks.break_count)') }} as lost_tokens,
        row_number() over (
            partition by breaks.scope_key, breaks.action
            order by
                min(recurring_kinds.most_savings_usd) desc, sum(breaks.most_savings_usd) desc, breaks.break_kind asc,
                breaks.break_at asc, breaks.break_detail asc, breaks.value_kind asc
        ) as place_rank
    from breaks
    inner join recurring_kinds
        on breaks.scope_key = recurring_kinds.scope_key
        and breaks.action = recurring_kinds.action
        and breaks.break_kind = recurring_kinds.break_kind
    group by breaks.scope_key, breaks.action, breaks.break_kind, breaks.break_at, breaks.break_detail, breaks.value_kind
),

totals as (
    select
        scope_key,
        action,
        sum(break_count) as break_count,
        sum(unlinked_rewrite_count) > 0 as lacks_ids,
        sum(unwritten_count) as unwritten_count,
        sum(most_savings_usd) as most_savings_usd,
        sum(most_savings_usd) filter (where obstacle = 'pause') as paused_usd,
        sum(most_savings_usd) filter (where obstacle = 'parallel') as parallel_usd,
        sum(most_savings_usd) filter (where obstacle = 'another_break') as twice_broken_usd,
        sum(most_savings_usd) filter (where obstacle = 'no_entry') as unmarked_usd
    from breaks
    group by scope_key, action
),

-- The dearest place stands for the rest.
words as (
    select
        places.scope_key,
        places.action,
        places.break_kind,
        places.break_at,
        places.break_detail,
        kinds.finding,
        case
            when places.break_detail like 'lines%' then 'Text in ' || places.break_detail || ' of '
            when places.break_detail like 'line%' then 'L' || substr(places.break_detail, 2) || ' of '
            when places.is_moving then 'A message such as '
            else coalesce('The tool ' || places.break_detail || ' at ', '')
        end || places.break_at as place,
        case places.value_kind when 'time' then 'a time' when 'id' then 'an id' else 'a number' end as value_words,
        case
            when places.kind_count + 1 >= scopes.fingerprinted_count then 'every call'
            else {{ with_commas('places.kind_count') }} || ' of '
                || {{ with_commas('scopes.request_count') }} || ' calls'
        end as call_words,
        {{ with_commas('round(places.following_tokens, -1)') }} as following_words,
        {{ with_commas('round(places.lost_tokens, -1)') }} as lost_words,
        case
            when totals.break_count - places.kind_count > 0.1 * totals.break_count
                then ' ' || {{ with_commas('totals.break_count - places.kind_count') }}
                    || ' more calls broke in other ways, which the saving includes.'
            else ''
        end as other_breaks,
        case
            when 10 * totals.twice_broken_usd > totals.most_savings_usd
                then ' Something later in the prompt changes too, and has to be mended as well.'
            when 10 * totals.parallel_usd > totals.most_savings_usd
                then ' Many of these calls start together, so they also need one call to go first.'
            when 10 * totals.paused_usd > totals.most_savings_usd
                then ' Many come after a pause, so they also need a cache that lasts longer.'
            when 10 * totals.unmarked_usd > totals.most_savings_usd and scopes.dialect = 'automatic'
                then ' This provider does not promise to read a stable prefix.'
            else ''
        end as obstacles,
        case
            when totals.lacks_ids then ' Log conversation_id to learn what the longer prompts would cost.'
            when 2 * totals.unwritten_count > totals.break_count and 2 * totals.break_count < scopes.fingerprinted_count
                then ' The other calls would pay to write text that is not read.'
            else ''
        end as unknown_costs,
        case
            when places.break_kind = 'breakpoint_missing' and places.is_in_conversation
                then 'Put a breakpoint on the last message of every call.'
            else replace(kinds.remedy, '{place}', places.break_at)
        end as remedy,
        case
            when 10 * totals.unmarked_usd > totals.most_savings_usd and scopes.dialect != 'automatic'
                then ' Put a breakpoint at the end of the stable text.'
            else ''
        end as further_remedy
    from places
    inner join totals on places.scope_key = totals.scope_key and places.action = totals.action
    inner join scopes on places.scope_key = scopes.scope_key
    inner join kinds on places.break_kind = kinds.break_kind
    where places.place_rank = 1
),

sentences as (
    select
        *,
        replace(replace(replace(finding, '{Place}', place), '{value}', value_words), '{calls}', call_words) as sentence
    from words
)

select
    sentences.scope_key,
    sentences.action,
    figures.reason,
    figures.reason = 'breaks_and_more' or sentences.unknown_costs != '' as is_upper_bound,
    replace(replace(sentences.sentence, '{following}', sentences.following_words), '{lost}', sentences.lost_words)
    || sentences.other_breaks || sentences.obstacles || sentences.unknown_costs as evidence,
    sentences.remedy || sentences.further_remedy as remedy,
    sentences.break_kind,
    sentences.break_at,
    sentences.break_detail
from sentences
cross join (values ('breaks'), ('breaks_and_more')) as figures (reason)
