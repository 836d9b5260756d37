-- A sure saving is a promise. Where the counts fit two explanations, the advice is an upper bound, and names both.
with

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

signs as (
    select
        *,
        guessed_expired_usd * 20 > coalesce(expired_usd, 0) as are_expiries_guessed,
        -- A pause hides a change made during it. Calls that read all that the one before left show that there is none.
        paused_break_count * 20 <= paused_count and (
            blind_expired_count * 20 <= expired_count or (whole_hit_count > 0 and changed_count * 20 <= whole_hit_count)
        ) as is_prefix_stable,
        5 * expired_count >= large_start_count and 5 * whole_hit_count < request_count as is_slow,
        ' of ' || {{ with_commas('request_count') }} || ' calls ' as of_all_calls,
        {{ with_commas('expired_count') }} as expired_calls,
        coalesce(
            ' The provider''s own diagnosis was ' || diagnosis || ', on ' || {{ with_commas('diagnosed_count') }}
            || ' of them.',
            ''
        ) as providers_word
    from {{ ref('int_cacheledger__advice_scopes') }}
),

scopes as (
    select
        *,
        case
            when is_prefix_stable then ''
            else ' Their prompts may also have changed, and then this would only cost more.'
        end as doubt_of_pauses
    from signs
)

select
    scope_key,
    'use_long_ttl' as action,
    'replay' as reason,
    not is_prefix_stable as is_upper_bound,
    expired_calls || of_all_calls || 'came after their cache had expired.' || doubt_of_pauses as evidence
from scopes
where expired_count > 0 and not are_expiries_guessed

union all

select
    scope_key,
    'use_long_ttl' as action,
    'guessed_expiries' as reason,
    true as is_upper_bound,
    'Judged by prompt lengths alone, ' || expired_calls || of_all_calls || 'came after their cache had expired.'
        as evidence
from scopes
where are_expiries_guessed and long_ttl_savings_usd * 10 > input_cost_usd

union all

select
    scope_key,
    'keep_alive' as action,
    'replay' as reason,
    not is_prefix_stable as is_upper_bound,
    {{ with_commas('paused_count') }} || of_all_calls
    || 'came after a pause. Pings would cost less than the writes that they replace.' || doubt_of_pauses as evidence
from scopes
where paused_count > 0 and not are_expiries_guessed

union all

select
    scope_key,
    'use_short_ttl' as action,
    'replay' as reason,
    false as is_upper_bound,
    'The long lifetime costs more in writes than it saves in reads.' as evidence
from scopes
where request_count > 1

union all

select
    scope_key,
    'disable_caching' as action,
    'replay' as reason,
    false as is_upper_bound,
    {{ with_commas('cache_write_tokens') }} || ' tokens were written, and '
    || {{ with_commas('cache_read_tokens') }} || ' read.' as evidence
from scopes
-- Writes that are still open could yet repay a smaller loss.
where loss_usd > open_usd

union all

select
    scope_key,
    case when 2 * large_step_count > changed_count and agent is null then 'place_breakpoint' else 'stabilize_prefix' end
        as action,
    'changes' as reason,
    true as is_upper_bound,
    {{ with_commas('changed_count') }} || of_all_calls
    || 'closely followed another, and did not read what it had left.'
    || case
        when diagnosis is not null then providers_word
        when 2 * partly_changed_count > changed_count and dialect != 'automatic'
            then ' They read only its start. Either text after that changed, or over 20 blocks were added, which is'
                || ' further than a breakpoint looks back and needs one more breakpoint.'
        else ' The start of the prompt may change'
            || case when dialect = 'automatic' then '' else ', the shared text may have no breakpoint at its end' end
            || ', or the prompts may be unrelated.'
    end as evidence
from scopes
-- Prompts that share most of their text are alike in length.
where changed_count >= 2 and 5 * unlike_count < 2 * changed_count

union all

select
    scope_key,
    'stabilize_prefix' as action,
    'never_read' as reason,
    true as is_upper_bound,
    'None of ' || {{ with_commas('request_count') }} || ' calls read anything. The start of the prompt may change, the'
    || ' text that repeats may have no breakpoint at its end, or pauses may expire it. Rule out the first two before'
    || ' you pay for a longer lifetime.' as evidence
from scopes
-- Prompts of one length that return after a pause are more likely the same prompt.
where cache_read_tokens = 0 and blind_expired_count >= 2 and (changed_count > 0 or grown_expired_count > 0)

union all

select
    scope_key,
    case when is_slow then 'use_long_ttl' else 'stabilize_prefix' end as action,
    'large_starts' as reason,
    true as is_upper_bound,
    {{ with_commas('large_start_count') }} || of_all_calls
    || 'read only the start of their prompt, and wrote a long rest. '
    || case
        when is_slow then 'Calls are far apart, so these may be conversations that return to an expired cache.'
        else 'A history or a setting may have changed, or over 20 blocks were added, which needs one more breakpoint.'
    end || ' If the rest is new each time and never used again, move the last breakpoint back before it.' as evidence
from scopes
-- Without ids, a conversation that lost its history looks like one that opens large. Real openings are mostly small.
where large_start_count >= 3 and (
        large_start_count >= small_start_count and small_start_count > 0
        or (dialect != 'openai' and 2 * unread_start_count > request_count)
    )

union all

select
    scope_key,
    'place_breakpoint' as action,
    'resent' as reason,
    true as is_upper_bound,
    {{ with_commas('resent_count') }} || of_all_calls || 'had more uncached text than the call before, as when a'
    || ' growing history stands after the last breakpoint.' as evidence
from scopes
where resent_count >= 5 and 3 * resent_count > 2 * request_count

union all

select
    scope_key,
    'warm_before_fan_out' as action,
    'parallel' as reason,
    -- If nothing reads what they wrote, they may only be alike in length.
    blind_concurrent_tokens > 50 * concurrent_read_back_tokens as is_upper_bound,
    {{ with_commas('concurrent_count') }} || of_all_calls || 'began before a parallel call had written their prefix.'
    || case
        when blind_concurrent_tokens > 50 * concurrent_read_back_tokens
            then ' Nothing read it later, so their prompts may only be alike in length.'
        else ''
    end as evidence
from scopes

union all

select
    scope_key,
    'enable_caching' as action,
    'caching_off' as reason,
    true as is_upper_bound,
    {{ with_commas('caching_off_count') }} || of_all_calls || 'closely followed another and cached nothing.'
        as evidence
from scopes
where not has_totals

union all

select
    scope_key,
    'enable_caching' as action,
    'totals' as reason,
    true as is_upper_bound,
    'The provider''s report shows no cached tokens. Totals cannot show how much of each prompt repeats.' as evidence
from scopes
where has_totals and cache_read_tokens + cache_write_tokens = 0

union all

select
    scope_key,
    'reach_minimum' as action,
    'too_short' as reason,
    true as is_upper_bound,
    {{ with_commas('below_minimum_count') }} || of_all_calls || 'were shorter than the model can cache.' as evidence
from scopes

union all

select
    scopes.scope_key,
    'trim_baseline' as action,
    'baseline' as reason,
    true as is_upper_bound,
    'The average call carries '
    || {{ with_commas(quotient('scopes.baseline_tokens', 'scopes.conversation_call_count')) }}
    || ' tokens of baseline; this prices ' || {{ with_commas('thresholds.trim_tokens') }} || ' fewer.' as evidence
from scopes
cross join thresholds
where scopes.conversation_call_count > 1
    and scopes.baseline_tokens >= scopes.conversation_call_count * thresholds.heavy_baseline_tokens

union all

select
    scope_key,
    'delete_idle_cache' as action,
    'storage' as reason,
    -- A cache whose calls are not logged only looks idle.
    request_count = 0 as is_upper_bound,
    'Storing explicit caches cost more than their reads saved.' as evidence
from scopes
