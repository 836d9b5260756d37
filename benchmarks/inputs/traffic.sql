-- One day of a simulated call log, as lines of JSON in time order. DuckDB only.
-- Each hundred calls belong to one workload, and in an agent they make two conversations.
with numbered as (
    select
        range as number,
        cast($day as bigint) * 10000000000 + range as id,
        id // 100 as block,
        block * 2 + cast(id % 100 >= 5 + draw(block, 'cut', 90) as int) as stream,
        case
            when $shape = 'one_conversation' then 0
            -- Ten workloads a team, and the first of forty teams has half the traffic.
            else draw(block, 'workload', 10) + 10 * draw(block, 'dominant', 2) * (1 + draw(block, 'team', 39))
        end as workload
    from range($calls)
),

described as (
    select
        *,
        workload % 10 < 6 as is_agent,
        case
            when $shape <> 'teams' then 'claude-sonnet-5-5'
            else [
                'claude-opus-5-5', 'claude-opus-5-5', 'claude-sonnet-5-5', 'claude-sonnet-5-5', 'gpt-6.1-sol',
                'deepseek-v4-flash', 'claude-sonnet-5-5', 'gemini-3.8-flash', 'claude-haiku-4-5', 'gpt-6.1-sol'
            ][1 + workload % 10]
        end as model,
        model like 'claude%' and draw(workload, 'long', 4) = 0 as is_long,
        1000 * case
            when model like 'deepseek%' then 10800 when is_long then 3600 when model like 'gpt%' then 1800 else 300
        end as lifetime_ms,
        case when not is_agent then draw(workload, 'habit', 8) else -1 end as habit,
        habit = 0 as has_leading_timestamp,
        habit = 1 as writes_question,
        habit = 2 and model like 'claude%' as has_caching_off,
        5000 + draw(workload, 'prefix', 30000) as prefix_tokens,
        100 + draw(id, 'turn', 4000) * draw(id, 'skew', 100) // 70 as turn_tokens,
        20 + draw(id, 'output', 900) as output_tokens,
        case
            when draw(id, 'idle', 100) < 3 then 360000 + draw(id, 'gap', 1800000) else 12000 + draw(id, 'gap', 40000)
        end as gap_ms
    from numbered
),

timed as (
    select
        *,
        is_agent and id > min(id) over so_far as has_predecessor,
        prefix_tokens + if(is_agent, cast(sum(turn_tokens) over so_far as bigint), turn_tokens) as prompt_tokens,
        case
            when $shape = 'one_conversation' then number * 86400000 // $calls
            -- The sum of two draws peaks in the middle of the day.
            when is_agent
                then draw(stream, 'start', 38000000) + draw(stream, 'later', 38000000)
                    + cast(sum(gap_ms) over so_far as bigint)
            else draw(id, 'start', 43200000) + draw(id, 'later', 43200000)
        end as at_ms
    from described
    window so_far as (partition by stream order by id rows unbounded preceding)
),

served as (
    select
        *,
        case
            when has_caching_off or has_leading_timestamp or (is_agent and draw(id, 'edit', 100) = 0) then 0
            when has_predecessor and if($shape = 'one_conversation', 86400000 // $calls, gap_ms) <= lifetime_ms
                then prompt_tokens - turn_tokens
            when at_ms - lag(at_ms) over (partition by workload order by at_ms, id) <= lifetime_ms
                then prefix_tokens
            else 0
        end as read_tokens,
        case
            when has_caching_off or model like 'deepseek%' or model like 'gemini%' then 0
            when is_agent or writes_question then prompt_tokens - read_tokens
            else prefix_tokens - read_tokens
        end as write_tokens,
        prompt_tokens + 3 as input_tokens,
        md5(concat(getvariable('seed'), ' ', $shape, ' ', id)) as request_id
    from timed
)

select concat(
    '{"timestamp":"', strftime(epoch_ms($midnight_ms + at_ms), '%Y-%m-%dT%H:%M:%S.%gZ'),
    '","team":"team-', workload // 10,
    '","workspace":"workspace-', if($shape = 'teams', workload // 10, 0),
    '","api_key":"key-', workload,
    case
        when $shape = 'one_conversation'
            then '","conversation_id":"the-only-one' || if(has_predecessor, '', '","follows":"compaction')
        when is_agent then concat('","conversation_id":"conversation-', getvariable('seed'), '-', stream)
    end,
    '","response":',
    case
        when model like 'claude%' then concat(
            '{"id":"msg_', request_id, '","type":"message","role":"assistant","model":"', model,
            '","stop_reason":"end_turn","usage":{"input_tokens":', input_tokens - read_tokens - write_tokens,
            ',"cache_read_input_tokens":', read_tokens, ',"cache_creation_input_tokens":', write_tokens,
            ',"cache_creation":{"ephemeral_5m_input_tokens":', if(is_long, 0, write_tokens),
            ',"ephemeral_1h_input_tokens":', if(is_long, write_tokens, 0),
            '},"output_tokens":', output_tokens, ',"service_tier":"standard"}}'
        )
        when model like 'gpt%' then concat(
            '{"id":"resp_', request_id, '","object":"response","status":"completed","model":"', model,
            '","usage":{"input_tokens":', input_tokens, ',"input_tokens_details":{"cached_tokens":', read_tokens,
            ',"cache_write_tokens":', write_tokens, '},"output_tokens":', output_tokens, '}}'
        )
        when model like 'deepseek%' then concat(
            '{"id":"', request_id, '","object":"chat.completion","model":"', model,
            '","usage":{"prompt_tokens":', input_tokens, ',"prompt_cache_hit_tokens":', read_tokens,
            ',"prompt_cache_miss_tokens":', input_tokens - read_tokens, ',"completion_tokens":', output_tokens, '}}'
        )
        else concat(
            '{"responseId":"', request_id, '","modelVersion":"', model,
            '","usageMetadata":{"promptTokenCount":', input_tokens, ',"cachedContentTokenCount":', read_tokens,
            ',"candidatesTokenCount":', output_tokens, '}}'
        )
    end,
    '}'
)
from served
order by at_ms, id
