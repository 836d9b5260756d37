models:
  - name: fct_usage
    description: >-
      All usage, with each token counted once, by day and by every dimension. Start here. You can add up its tokens
      and dollars over any rows, and a dimension that a source lacks is null. In DuckDB, `hit_rate(cache_read_tokens,
      total_input_tokens)` gives a group's hit rate.
    data_tests: &key
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, team, provider, platform, model, cost_basis, source, account, workspace, api_key,
              user_name, project, agent, workload, client_version, service_tier, region]
    columns: &columns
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
      - {name: request_count, data_type: bigint, description: '{{ doc("request_count") }}'}
      - {name: uncached_input_tokens, data_type: bigint, description: '{{ doc("uncached_input_tokens") }}'}
      - {name: cache_read_tokens, data_type: bigint, description: '{{ doc("cache_read_tokens") }}'}
      - {name: cache_write_tokens, data_type: bigint, description: '{{ doc("cache_write_tokens") }}'}
      - {name: total_input_tokens, data_type: bigint, description: '{{ doc("total_input_tokens") }}'}
      - {name: output_tokens, data_type: bigint, description: '{{ doc("output_tokens") }}'}
      - {name: unpriced_tokens, data_type: bigint, description: '{{ doc("unpriced_tokens") }}'}
      - {name: input_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("input_cost_usd") }}'}
      - {name: output_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("output_cost_usd") }}'}
      - {name: storage_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("storage_cost_usd") }}'}
      - {name: tool_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("tool_cost_usd") }}'}
      - {name: unitemised_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("unitemised_cost_usd") }}'}
      - {name: cost_usd, data_type: "decimal(38,14)", description: '{{ doc("cost_usd") }}'}
      - {name: list_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("list_cost_usd") }}'}
      - {name: no_cache_input_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("no_cache_input_cost_usd") }}'}
      - {name: read_savings_usd, data_type: "decimal(38,14)", description: '{{ doc("read_savings_usd") }}'}
      - {name: write_premium_usd, data_type: "decimal(38,14)", description: '{{ doc("write_premium_usd") }}'}
      - {name: net_savings_usd, data_type: "decimal(38,14)", description: '{{ doc("net_savings_usd") }}'}
      - {name: read_back_tokens, data_type: bigint, description: '{{ doc("read_back_tokens") }}'}
      - {name: wasted_tokens, data_type: bigint, description: '{{ doc("wasted_tokens") }}'}
      - {name: open_tokens, data_type: bigint, description: '{{ doc("open_tokens") }}'}
      - {name: unknown_tokens, data_type: bigint, description: '{{ doc("unknown_tokens") }}'}
      - {name: wasted_usd, data_type: "decimal(38,14)", description: '{{ doc("wasted_usd") }}'}
      - {name: open_usd, data_type: "decimal(38,14)", description: '{{ doc("open_usd") }}'}
      - {name: unknown_usd, data_type: "decimal(38,14)", description: '{{ doc("unknown_usd") }}'}
      - {name: idle_storage_usd, data_type: "decimal(38,14)", description: '{{ doc("idle_storage_usd") }}'}
      - {name: missed_tokens, data_type: bigint, description: '{{ doc("missed_tokens") }}'}
      - {name: rebuild_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("rebuild_cost_usd") }}'}
      - name: achievable_read_tokens
        data_type: bigint
        description: >-
          The tokens that the same prompts could have read if none had broken its prefix, with the same lifetimes.
          Null where the requests were not logged.
      - {name: is_estimate, data_type: boolean, description: '{{ doc("is_estimate") }}'}
      - {name: has_estimated_tokens, data_type: boolean, description: '{{ doc("has_estimated_tokens") }}'}

  - name: fct_usage_beyond_calls
    description: >-
      The part of fct_usage that is in no row of fct_requests, in the same grain and columns: what providers' reports
      and bills add to the calls, and cache storage. Add it to fct_requests to slice all usage by tag or conversation.
    data_tests: *key
    columns: *columns
