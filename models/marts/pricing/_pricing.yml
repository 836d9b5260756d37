models:
  - name: dim_prices
    description: >
      One row for each platform, model, tier, region, peak flag, size band and period, after prices.csv. At
      most one row matches a call. A null rate is not known, and leaves its tokens unpriced.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [rate_id]
    columns:
      - name: rate_id
        data_type: bigint
        description: A hash of the row's keys and `valid_from`, the same in every build.
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - name: model
        data_type: varchar
        description: The model's name in the price list.
      - name: service_tier
        data_type: varchar
        description: >-
          The service tier, by the provider's name for it: `standard`, `batch`, `flex`, `priority`, `fast` or
          `ultrafast`. `off_peak` is Vertex's, and `window_2h` and `window_8h` are OpenAI's completion windows.
      - {name: region, data_type: varchar, description: '{{ doc("region") }}'}
      - name: is_peak
        data_type: boolean
        description: Whether the row is for the platform's peak hours. Only DeepSeek has them.
      - name: context_band
        data_type: varchar
        description: >
          `base`, or `long`, `long_2` and `long_3` above the model's size thresholds. The band prices the whole call.
      - name: min_prompt_tokens
        data_type: bigint
        description: The smallest prompt covered, counting uncached, read and written tokens.
      - name: max_prompt_tokens
        data_type: bigint
        description: The largest prompt covered; 9e18 where there is no limit.
      - name: valid_from
        data_type: timestamp
        description: The first instant covered, in UTC; 1970-01-01 for the earliest known price.
      - name: valid_to
        data_type: timestamp
        description: The first instant not covered, in UTC; 9999-12-31 where no end is known.
      - name: cost_basis
        data_type: varchar
        description: >
          `contract` where prices.csv changes a token rate, else `list`.
      - name: input_rate
        data_type: decimal(18,8)
        description: Dollars per million uncached input tokens.
      - name: read_rate
        data_type: decimal(18,8)
        description: Dollars per million tokens read from the cache.
      - name: write_rate
        data_type: decimal(18,8)
        description: >
          Dollars per million tokens written for the short lifetime. It replaces the input rate, and equals it
          where writes carry no premium.
      - name: long_write_rate
        data_type: decimal(18,8)
        description: >
          Dollars per million tokens written for the long lifetime (1 hour for Claude, 12 hours for OpenAI).
      - name: output_rate
        data_type: decimal(18,8)
        description: Dollars per million output tokens.
      - name: audio_input_rate
        data_type: decimal(18,8)
        description: Dollars per million uncached audio tokens.
      - name: audio_read_rate
        data_type: decimal(18,8)
        description: Dollars per million audio tokens read from the cache.
      - name: storage_rate
        data_type: decimal(18,8)
        description: Dollars per million token-hours in an explicit cache.
      - name: search_rate
        data_type: decimal(18,8)
        description: Dollars per web search.
      - name: source
        data_type: varchar
        description: Where the rates come from, or the lines of prices.csv that set them.

  - name: dim_models
    description: >
      One row for each model in the seeds or in prices.csv, with its cache rules and its standard, global,
      off-peak, base-band rates at the time of the build.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [model]
    columns:
      - name: model
        data_type: varchar
        description: The model's name in the price list.
      - name: provider
        data_type: varchar
        description: The model's maker, or `unknown`.
      - name: platform
        data_type: varchar
        description: >
          The platform whose rates and rules the row shows: the maker's own, where it sells the model.
      - name: is_user_defined
        data_type: boolean
        description: Whether only prices.csv knows the model.
      - name: cost_basis
        data_type: varchar
        description: >
          `contract` where prices.csv changes a token rate, else `list`.
      - name: input_rate
        data_type: decimal(18,8)
        description: Dollars per million uncached input tokens.
      - name: read_rate
        data_type: decimal(18,8)
        description: Dollars per million tokens read from the cache.
      - name: write_rate
        data_type: decimal(18,8)
        description: >
          Dollars per million tokens written for the short lifetime. It replaces the input rate, and equals it
          where writes carry no premium.
      - name: long_write_rate
        data_type: decimal(18,8)
        description: >
          Dollars per million tokens written for the long lifetime (1 hour for Claude, 12 hours for OpenAI).
      - name: output_rate
        data_type: decimal(18,8)
        description: Dollars per million output tokens.
      - name: short_break_even_reads
        data_type: bigint
        description: >-
          How many reads it takes to repay the extra cost of a write with the short lifetime. It is 0 where writes
          cost nothing extra, and null where a rate is unknown or reads are no cheaper.
      - name: long_break_even_reads
        data_type: bigint
        description: The same as `short_break_even_reads`, for a write with the long lifetime.
      - name: break_even_pings
        data_type: bigint
        description: The most keep-alive reads that cost less than writing the entry again.
      - name: short_ttl_seconds
        data_type: bigint
        description: How long an unused entry lives by default.
      - name: long_ttl_seconds
        data_type: bigint
        description: The longer lifetime that can be bought; null where none is offered.
      - name: max_ttl_seconds
        data_type: bigint
        description: The longest that an unused entry is taken to live.
      - name: minimum_tokens
        data_type: bigint
        description: The shortest prefix that is cached; null where unknown.
      - name: granularity_tokens
        data_type: bigint
        description: A read that falls short by less than this is no miss.
      - name: bills_writes
        data_type: boolean
        description: Whether writes cost more than plain input; null where unknown.
      - name: needs_opt_in
        data_type: boolean
        description: Whether a request must ask for caching.
      - name: can_keep_alive
        data_type: boolean
        description: Whether a read is promised to restart the short lifetime.
      - name: reads_refresh_long_ttl
        data_type: boolean
        description: Whether a read restarts the long lifetime.
      - name: cache_scope
        data_type: varchar
        description: Who shares a cache, `workspace` or `account`.
