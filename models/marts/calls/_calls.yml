models:
  - name: fct_cache_misses
    description: One row for each call that read less from the cache than an earlier call had left for it.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]
    columns:
      - {name: request_id, data_type: varchar, description: '{{ doc("request_id") }}'}
      - {name: iteration, data_type: bigint, description: '{{ doc("iteration") }}'}
      - {name: started_at, data_type: timestamp, description: '{{ doc("started_at") }}'}
      - {name: conversation_id, data_type: varchar, description: '{{ doc("conversation_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: workload, data_type: varchar, description: '{{ doc("workload") }}'}
      - {name: miss_cause, data_type: varchar, description: '{{ doc("miss_cause") }}'}
      - name: miss_evidence
        data_type: varchar
        description: >-
          What the cause rests on: the provider's own diagnosis, the setting that changed, or how the earlier call was
          found.
      - {name: is_upper_bound, data_type: boolean, description: '{{ doc("is_upper_bound") }}'}
      - name: idle_seconds
        data_type: double
        description: The seconds since the cached prefix was last used.
      - name: expected_read_tokens
        data_type: bigint
        description: The tokens that the call should have read from the cache.
      - {name: missed_tokens, data_type: bigint, description: '{{ doc("missed_tokens") }}'}
      - {name: rebuild_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("rebuild_cost_usd") }}'}
      - {name: call_id, data_type: bigint, description: '{{ doc("call_id") }}'}

  - name: fct_cache_writes
    description: Each call that wrote to the cache, and what became of the write.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]
    columns:
      - {name: request_id, data_type: varchar, description: '{{ doc("request_id") }}'}
      - {name: iteration, data_type: bigint, description: '{{ doc("iteration") }}'}
      - {name: started_at, data_type: timestamp, description: '{{ doc("started_at") }}'}
      - {name: conversation_id, data_type: varchar, description: '{{ doc("conversation_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: workload, data_type: varchar, description: '{{ doc("workload") }}'}
      - {name: cache_write_tokens, data_type: bigint, description: '{{ doc("cache_write_tokens") }}'}
      - {name: read_back_tokens, data_type: bigint, description: '{{ doc("read_back_tokens") }}'}
      - {name: wasted_tokens, data_type: bigint, description: '{{ doc("wasted_tokens") }}'}
      - {name: wasted_usd, data_type: "decimal(38,14)", description: '{{ doc("wasted_usd") }}'}
      - {name: open_tokens, data_type: bigint, description: '{{ doc("open_tokens") }}'}
      - {name: open_usd, data_type: "decimal(38,14)", description: '{{ doc("open_usd") }}'}
      - {name: unknown_tokens, data_type: bigint, description: '{{ doc("unknown_tokens") }}'}
      - {name: unknown_usd, data_type: "decimal(38,14)", description: '{{ doc("unknown_usd") }}'}
      - {name: waste_reason, data_type: varchar, description: '{{ doc("waste_reason") }}'}
      - name: ledger_method
        data_type: varchar
        description: >-
          How cacheledger looked for a call that read this write. `conversation`: by the next call in the same
          conversation. `prefix_length`: by a later call that read exactly this length. `spanning_read`: by a call
          that read only the first part of it. `none`: the source gives no time for the request.
      - {name: call_id, data_type: bigint, description: '{{ doc("call_id") }}'}

  - name: fct_conversations
    description: >-
      One row for each conversation. Where its calls differ in team, model or another label, it takes the one with
      most of its input.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [conversation_id, account, workspace]
    columns:
      - {name: conversation_id, data_type: varchar, description: '{{ doc("conversation_id") }}'}
      - {name: account, data_type: varchar, description: '{{ doc("account") }}'}
      - {name: workspace, data_type: varchar, description: '{{ doc("workspace") }}'}
      - name: usage_date
        data_type: date
        description: The day of its first call.
      - name: started_at
        data_type: timestamp
        description: When its first request began, in UTC.
      - name: last_call_at
        data_type: timestamp
        description: When its last request began, in UTC.
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: workload, data_type: varchar, description: '{{ doc("workload") }}'}
      - {name: agent, data_type: varchar, description: '{{ doc("agent") }}'}
      - {name: thread, data_type: varchar, description: '{{ doc("thread") }}'}
      - {name: user_name, data_type: varchar, description: '{{ doc("user_name") }}'}
      - {name: project, data_type: varchar, description: '{{ doc("project") }}'}
      - {name: request_count, data_type: bigint, description: '{{ doc("request_count") }}'}
      - {name: miss_count, data_type: bigint, description: '{{ doc("miss_count") }}'}
      - name: idle_gap_count
        data_type: bigint
        description: The number of pauses that were longer than the cache's lifetime.
      - name: compaction_count
        data_type: bigint
        description: The number of times that the conversation was replaced with a summary.
      - name: model_switch_count
        data_type: bigint
        description: The number of times that the model changed.
      - {name: cache_read_tokens, data_type: bigint, description: '{{ doc("cache_read_tokens") }}'}
      - {name: cache_write_tokens, data_type: bigint, description: '{{ doc("cache_write_tokens") }}'}
      - {name: total_input_tokens, data_type: bigint, description: '{{ doc("total_input_tokens") }}'}
      - {name: output_tokens, data_type: bigint, description: '{{ doc("output_tokens") }}'}
      - {name: unpriced_tokens, data_type: bigint, description: '{{ doc("unpriced_tokens") }}'}
      - {name: missed_tokens, data_type: bigint, description: '{{ doc("missed_tokens") }}'}
      - {name: cost_usd, data_type: "decimal(38,14)", description: '{{ doc("cost_usd") }}'}
      - {name: net_savings_usd, data_type: "decimal(38,14)", description: '{{ doc("net_savings_usd") }}'}
      - {name: wasted_usd, data_type: "decimal(38,14)", description: '{{ doc("wasted_usd") }}'}
      - {name: rebuild_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("rebuild_cost_usd") }}'}
      - name: baseline_cost_usd
        data_type: decimal(38,14)
        description: What it cost to send the `baseline_tokens` with every call.
      - name: trim_savings_usd
        data_type: decimal(38,14)
        description: What would have been saved if the first prompt had been 10,000 tokens shorter.
      - name: compaction_cost_usd
        data_type: decimal(38,14)
        description: What it cost to write the cache again after each compaction.
      - name: clear_cost_usd
        data_type: decimal(38,14)
        description: What it cost to write the cache again after a /clear.
      - {name: cache_hit_rate, data_type: double, description: '{{ doc("cache_hit_rate") }}'}
      - name: baseline_tokens
        data_type: bigint
        description: >-
          The tokens in the first call's prompt: the system prompt, tools, context files and first message.
      - name: peak_prompt_tokens
        data_type: bigint
        description: The tokens in the longest prompt.
      - name: longest_gap_seconds
        data_type: double
        description: The longest time between two calls.

  - name: fct_requests
    description: >-
      One row for each call, however many logs hold it. Usage that is known only from a provider's totals is in
      fct_usage_beyond_calls.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]
    columns:
      - {name: request_id, data_type: varchar, description: '{{ doc("request_id") }}'}
      - {name: iteration, data_type: bigint, description: '{{ doc("iteration") }}'}
      - {name: started_at, data_type: timestamp, description: '{{ doc("started_at") }}'}
      - {name: conversation_id, data_type: varchar, description: '{{ doc("conversation_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: workload, data_type: varchar, description: '{{ doc("workload") }}'}
      - {name: account, data_type: varchar, description: '{{ doc("account") }}'}
      - {name: workspace, data_type: varchar, description: '{{ doc("workspace") }}'}
      - {name: api_key, data_type: varchar, description: '{{ doc("api_key") }}'}
      - {name: user_name, data_type: varchar, description: '{{ doc("user_name") }}'}
      - {name: project, data_type: varchar, description: '{{ doc("project") }}'}
      - {name: agent, data_type: varchar, description: '{{ doc("agent") }}'}
      - {name: thread, data_type: varchar, description: '{{ doc("thread") }}'}
      - {name: service_tier, data_type: varchar, description: '{{ doc("service_tier") }}'}
      - {name: region, data_type: varchar, description: '{{ doc("region") }}'}
      - name: tags
        data_type: varchar
        description: The call's tags, as a JSON object.
      - {name: uncached_input_tokens, data_type: bigint, description: '{{ doc("uncached_input_tokens") }}'}
      - {name: cache_read_tokens, data_type: bigint, description: '{{ doc("cache_read_tokens") }}'}
      - {name: cache_write_tokens, data_type: bigint, description: '{{ doc("cache_write_tokens") }}'}
      - {name: total_input_tokens, data_type: bigint, description: '{{ doc("total_input_tokens") }}'}
      - {name: output_tokens, data_type: bigint, description: '{{ doc("output_tokens") }}'}
      - {name: unpriced_tokens, data_type: bigint, description: '{{ doc("unpriced_tokens") }}'}
      - {name: input_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("input_cost_usd") }}'}
      - {name: output_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("output_cost_usd") }}'}
      - {name: tool_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("tool_cost_usd") }}'}
      - {name: unitemised_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("unitemised_cost_usd") }}'}
      - {name: cost_usd, data_type: "decimal(38,14)", description: '{{ doc("cost_usd") }}'}
      - {name: no_cache_input_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("no_cache_input_cost_usd") }}'}
      - {name: read_savings_usd, data_type: "decimal(38,14)", description: '{{ doc("read_savings_usd") }}'}
      - {name: write_premium_usd, data_type: "decimal(38,14)", description: '{{ doc("write_premium_usd") }}'}
      - {name: net_savings_usd, data_type: "decimal(38,14)", description: '{{ doc("net_savings_usd") }}'}
      - name: cache_write_long_tokens
        data_type: bigint
        description: The written tokens that were cached for the long lifetime. Null where the source does not say.
      - name: reported_cost_usd
        data_type: decimal(38,14)
        description: The cost that the log itself states for the call, if any.
      - {name: client_version, data_type: varchar, description: '{{ doc("client_version") }}'}
      - {name: is_estimate, data_type: boolean, description: '{{ doc("is_estimate") }}'}
      - {name: call_id, data_type: bigint, description: '{{ doc("call_id") }}'}
