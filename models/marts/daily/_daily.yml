models:
  - name: fct_cache_hit_rate
    description: Tokens and hit rate for each day, team, model and cost basis.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, team, provider, platform, model, cost_basis]
    columns:
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: request_count, data_type: bigint, description: '{{ doc("request_count") }}'}
      - {name: uncached_input_tokens, data_type: bigint, description: '{{ doc("uncached_input_tokens") }}'}
      - {name: cache_read_tokens, data_type: bigint, description: '{{ doc("cache_read_tokens") }}'}
      - {name: cache_write_tokens, data_type: bigint, description: '{{ doc("cache_write_tokens") }}'}
      - {name: total_input_tokens, data_type: bigint, description: '{{ doc("total_input_tokens") }}'}
      - {name: output_tokens, data_type: bigint, description: '{{ doc("output_tokens") }}'}
      - {name: cache_hit_rate, data_type: double, description: '{{ doc("cache_hit_rate") }}'}
      - {name: is_estimate, data_type: boolean, description: '{{ doc("has_estimated_tokens") }}'}

  - name: fct_cache_savings
    description: Cost, and what caching saved, for each day, team, model and cost basis.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, team, provider, platform, model, cost_basis]
    columns:
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: input_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("input_cost_usd") }}'}
      - {name: output_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("output_cost_usd") }}'}
      - {name: storage_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("storage_cost_usd") }}'}
      - {name: tool_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("tool_cost_usd") }}'}
      - {name: unitemised_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("unitemised_cost_usd") }}'}
      - {name: cost_usd, data_type: "decimal(38,14)", description: '{{ doc("cost_usd") }}'}
      - {name: no_cache_input_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("no_cache_input_cost_usd") }}'}
      - {name: read_savings_usd, data_type: "decimal(38,14)", description: '{{ doc("read_savings_usd") }}'}
      - {name: write_premium_usd, data_type: "decimal(38,14)", description: '{{ doc("write_premium_usd") }}'}
      - {name: net_savings_usd, data_type: "decimal(38,14)", description: '{{ doc("net_savings_usd") }}'}
      - {name: unpriced_tokens, data_type: bigint, description: '{{ doc("unpriced_tokens") }}'}
      - name: savings_rate
        data_type: double
        description: >-
          The share of the input cost that caching saved: `net_savings_usd` / `no_cache_input_cost_usd`. For several
          rows, divide the sums.
      - {name: is_estimate, data_type: boolean, description: '{{ doc("is_estimate") }}'}

  - name: fct_explicit_caches
    description: Each Gemini explicit cache on each day that it lived.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [cache_name, usage_date]
    columns:
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - name: cache_name
        data_type: varchar
        description: The cache's name at the provider, such as `cachedContents/abc`.
      - name: created_at
        data_type: timestamp
        description: When the cache was created, in UTC.
      - name: ended_at
        data_type: timestamp
        description: When the cache was deleted or expired, in UTC.
      - name: is_until_expiry
        data_type: boolean
        description: >-
          Whether no deletion was logged, so that storage is counted to expiry and may be too high.
      - name: token_count
        data_type: bigint
        description: The cache's size in tokens.
      - name: stored_hours
        data_type: double
        description: Hours stored on this day.
      - name: token_hours
        data_type: bigint
        description: >-
          `token_count` times `stored_hours`, to the nearest whole number. Storage is billed by this.
      - {name: storage_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("storage_cost_usd") }}'}
      - name: read_count
        data_type: bigint
        description: Calls that named the cache or read exactly its size.
      - {name: cache_read_tokens, data_type: bigint, description: '{{ doc("cache_read_tokens") }}'}
      - name: reads_per_hour
        data_type: double
        description: >-
          `read_count` / `stored_hours`.
      - name: break_even_reads_per_hour
        data_type: double
        description: How many reads an hour it takes to repay the storage.
      - {name: read_savings_usd, data_type: "decimal(38,14)", description: '{{ doc("read_savings_usd") }}'}
      - {name: net_savings_usd, data_type: "decimal(38,14)", description: '{{ doc("net_savings_usd") }}'}
      - {name: idle_storage_usd, data_type: "decimal(38,14)", description: '{{ doc("idle_storage_usd") }}'}

  - name: fct_miss_causes
    description: Misses for each day, team, model, cost basis and cause.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, team, provider, platform, model, cost_basis, miss_cause, is_upper_bound]
    columns:
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: miss_cause, data_type: varchar, description: '{{ doc("miss_cause") }}'}
      - {name: is_upper_bound, data_type: boolean, description: '{{ doc("is_upper_bound") }}'}
      - {name: miss_count, data_type: bigint, description: '{{ doc("miss_count") }}'}
      - {name: missed_tokens, data_type: bigint, description: '{{ doc("missed_tokens") }}'}
      - {name: rebuild_cost_usd, data_type: "decimal(38,14)", description: '{{ doc("rebuild_cost_usd") }}'}

  - name: fct_policy_replay
    description: What each day's input would have cost under each way of caching that its provider offers.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, team, provider, platform, model, cost_basis, policy]
    columns:
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - name: policy
        data_type: varchar
        description: >-
          The way of caching. `observed` is what really happened, and `no_cache` is no caching. `short_ttl` and
          `long_ttl` cache everything for the short or the long lifetime. `keep_alive` is the short lifetime, with a
          ping before each expiry.
      - name: input_cost_usd
        data_type: decimal(38,14)
        description: >-
          What the input would have cost under the policy, with any pings. Usage with no times of calls cannot be
          replayed, and keeps its real cost.
      - name: observed_input_cost_usd
        data_type: decimal(38,14)
        description: What the input really cost.
      - name: savings_usd
        data_type: decimal(38,14)
        description: The real cost minus the cost under the policy. Policies are alternatives, so never add them up.
      - name: is_estimate
        data_type: boolean
        description: True for `short_ttl`, `long_ttl` and `keep_alive`, because a pause can hide a change to the prompt.

  - name: fct_waste_reasons
    description: Wasted writes for each day, team, model, cost basis and reason.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, team, provider, platform, model, cost_basis, waste_reason]
    columns:
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: waste_reason, data_type: varchar, description: '{{ doc("waste_reason") }}'}
      - {name: wasted_tokens, data_type: bigint, description: '{{ doc("wasted_tokens") }}'}
      - {name: wasted_usd, data_type: "decimal(38,14)", description: '{{ doc("wasted_usd") }}'}

  - name: fct_wasted_writes
    description: >-
      What became of the tokens that were written to the cache, for each day, team, model and cost basis. The read
      back, wasted, open and unknown tokens add up to those written.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, team, provider, platform, model, cost_basis]
    columns:
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: cache_write_tokens, data_type: bigint, description: '{{ doc("cache_write_tokens") }}'}
      - {name: read_back_tokens, data_type: bigint, description: '{{ doc("read_back_tokens") }}'}
      - {name: wasted_tokens, data_type: bigint, description: '{{ doc("wasted_tokens") }}'}
      - {name: open_tokens, data_type: bigint, description: '{{ doc("open_tokens") }}'}
      - {name: unknown_tokens, data_type: bigint, description: '{{ doc("unknown_tokens") }}'}
      - {name: wasted_usd, data_type: "decimal(38,14)", description: '{{ doc("wasted_usd") }}'}
      - {name: open_usd, data_type: "decimal(38,14)", description: '{{ doc("open_usd") }}'}
      - {name: unknown_usd, data_type: "decimal(38,14)", description: '{{ doc("unknown_usd") }}'}
      - {name: idle_storage_usd, data_type: "decimal(38,14)", description: '{{ doc("idle_storage_usd") }}'}
      - name: waste_rate
        data_type: double
        description: >-
          The share of written tokens that were never read: `wasted_tokens` / `cache_write_tokens`. For several rows,
          divide the sums.
