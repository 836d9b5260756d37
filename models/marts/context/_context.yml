models:
  - name: fct_context_usage
    description: >-
      Calls by day, the dimensions of fct_usage, and the size of their prompts. With fct_usage_beyond_calls, it adds
      up to fct_usage.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, team, provider, platform, model, cost_basis, source, account, workspace, api_key,
              user_name, project, agent, workload, client_version, service_tier, region, context]
    columns:
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: account, data_type: varchar, description: '{{ doc("account") }}'}
      - {name: workspace, data_type: varchar, description: '{{ doc("workspace") }}'}
      - {name: api_key, data_type: varchar, description: '{{ doc("api_key") }}'}
      - {name: user_name, data_type: varchar, description: '{{ doc("user_name") }}'}
      - {name: project, data_type: varchar, description: '{{ doc("project") }}'}
      - {name: agent, data_type: varchar, description: '{{ doc("agent") }}'}
      - {name: workload, data_type: varchar, description: '{{ doc("workload") }}'}
      - {name: client_version, data_type: varchar, description: '{{ doc("client_version") }}'}
      - {name: service_tier, data_type: varchar, description: '{{ doc("service_tier") }}'}
      - {name: region, data_type: varchar, description: '{{ doc("region") }}'}
      - name: context
        data_type: varchar
        description: >-
          The size of the whole prompt in tokens: `up to 50k`, `50k to 100k`, `100k to 200k`, `200k to 500k` or `over
          500k`. Null where one record sums several calls.
      - name: above_tokens
        data_type: bigint
        description: The lower end of `context`, as a number to sort by.
      - {name: request_count, data_type: bigint, description: '{{ doc("request_count") }}'}
      - {name: uncached_input_tokens, data_type: bigint, description: '{{ doc("uncached_input_tokens") }}'}
      - {name: cache_read_tokens, data_type: bigint, description: '{{ doc("cache_read_tokens") }}'}
      - {name: cache_write_tokens, data_type: bigint, description: '{{ doc("cache_write_tokens") }}'}
      - {name: total_input_tokens, data_type: bigint, description: '{{ doc("total_input_tokens") }}'}
      - {name: output_tokens, data_type: bigint, description: '{{ doc("output_tokens") }}'}
      - {name: unpriced_tokens, data_type: bigint, description: '{{ doc("unpriced_tokens") }}'}
      - {name: read_back_tokens, data_type: bigint, description: '{{ doc("read_back_tokens") }}'}
      - {name: wasted_tokens, data_type: bigint, description: '{{ doc("wasted_tokens") }}'}
      - {name: open_tokens, data_type: bigint, description: '{{ doc("open_tokens") }}'}
      - {name: unknown_tokens, data_type: bigint, description: '{{ doc("unknown_tokens") }}'}
      - {name: input_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("input_cost_usd") }}'}
      - {name: output_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("output_cost_usd") }}'}
      - {name: tool_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("tool_cost_usd") }}'}
      - {name: unitemised_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("unitemised_cost_usd") }}'}
      - {name: cost_usd, data_type: "decimal(38,14)", description: '{{ doc("cost_usd") }}'}
      - {name: no_cache_input_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("no_cache_input_cost_usd") }}'}
      - {name: read_savings_usd, data_type: "decimal(38,14)", description: '{{ doc("read_savings_usd") }}'}
      - {name: write_premium_usd, data_type: "decimal(38,14)", description: '{{ doc("write_premium_usd") }}'}
      - {name: net_savings_usd, data_type: "decimal(38,14)", description: '{{ doc("net_savings_usd") }}'}
      - {name: wasted_usd, data_type: "decimal(38,14)", description: '{{ doc("wasted_usd") }}'}
      - {name: unknown_usd, data_type: "decimal(38,14)", description: '{{ doc("unknown_usd") }}'}
      - {name: is_estimate, data_type: boolean, description: '{{ doc("is_estimate") }}'}

  - name: fct_context_estimates
    description: >-
      What each habit of keeping an agent's context short might have saved, by conversation, day and the dimensions of
      fct_usage. These are estimates, because a shorter context may change the work. They overlap each other and
      fct_recommendations, so never add them to either.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, team, provider, platform, model, cost_basis, source, account, workspace, api_key,
              user_name, project, agent, workload, client_version, service_tier, region, conversation_id, estimate]
    columns:
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: account, data_type: varchar, description: '{{ doc("account") }}'}
      - {name: workspace, data_type: varchar, description: '{{ doc("workspace") }}'}
      - {name: api_key, data_type: varchar, description: '{{ doc("api_key") }}'}
      - {name: user_name, data_type: varchar, description: '{{ doc("user_name") }}'}
      - {name: project, data_type: varchar, description: '{{ doc("project") }}'}
      - {name: agent, data_type: varchar, description: '{{ doc("agent") }}'}
      - {name: workload, data_type: varchar, description: '{{ doc("workload") }}'}
      - {name: client_version, data_type: varchar, description: '{{ doc("client_version") }}'}
      - {name: service_tier, data_type: varchar, description: '{{ doc("service_tier") }}'}
      - {name: region, data_type: varchar, description: '{{ doc("region") }}'}
      - {name: conversation_id, data_type: varchar, description: '{{ doc("conversation_id") }}'}
      - name: estimate
        data_type: varchar
        description: >-
          The habit. `compact_earlier` is to replace a long conversation with a summary sooner. `start_afresh` is to
          start from a summary after a break, instead of resuming.
      - name: request_count
        data_type: bigint
        description: Calls whose prompts would have been shorter.
      - name: summary_count
        data_type: bigint
        description: Compactions or fresh starts that the habit would have added.
      - name: dropped_cost_usd
        data_type: "decimal(38,14)"
        description: What the tokens that would have been dropped really cost.
      - name: summary_cost_usd
        data_type: "decimal(38,14)"
        description: What the calls that write the summaries would have cost.
      - name: rewrite_cost_usd
        data_type: "decimal(38,14)"
        description: What caching the shorter prompts anew would have added.
      - name: estimated_savings_usd
        data_type: "decimal(38,14)"
        description: >-
          The dropped tokens' cost, less the summaries and rewrites. It is negative where a conversation ended too
          soon to repay them.

  - name: dim_context_habits
    description: >-
      Each habit that fct_context_estimates prices, in words.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [estimate]
    columns:
      - name: estimate
        data_type: varchar
        description: >-
          The habit. `compact_earlier` is to replace a long conversation with a summary sooner. `start_afresh` is to
          start from a summary after a break, instead of resuming.
      - name: summary
        data_type: varchar
        description: The habit in a few words.
      - name: assumption
        data_type: varchar
        description: What the estimate takes for granted.
      - name: remedy
        data_type: varchar
        description: What to do.
