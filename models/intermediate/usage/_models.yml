models:
  - name: int_cacheledger__priced_calls
    description: >-
      Each call, with its date, team and rates.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__replayed_calls
    description: >-
      Each call, with the tokens behind each what-if: had it not missed, had its baseline been shorter, and had its
      cache lived for another time.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__call_totals
    description: >-
      Calls summed by eight-hour span, date, labels, rate, fate and size band. Pricing is linear, so sums of tokens
      price exactly, and far faster.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [total_key]

  - name: int_cacheledger__call_costs
    description: >-
      Each row of the call totals in dollars, with the provider's day and the account of the report that covers it, if
      one does.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [total_key]

  - name: int_cacheledger__call_usage
    description: >-
      Each row of the call totals, with what its misses cost and what it would have cost under each other policy.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [total_key]

  - name: int_cacheledger__report_tokens
    description: >-
      Each report line that adds to the calls, with the tokens and dollars that it adds. A usage report gives tokens.
      A bill gives dollars, from which tokens are estimated.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [line_id, team]

  - name: int_cacheledger__report_usage
    description: >-
      Each report line that adds to the calls, in the columns of the call totals.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [line_id, team]

  - name: int_cacheledger__cache_reads
    description: >-
      Each explicit cache and each day on which calls read it.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [cache_name, usage_date]

  - name: int_cacheledger__cache_storage
    description: >-
      Each explicit cache on each day that it lived: its storage, and the reads that it served.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [cache_name, usage_date]

  - name: int_cacheledger__usage_parts
    description: >-
      Each row of the call totals, each report line that adds to them, and each explicit cache's day, in the same
      columns. So each token is here once.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [origin, part_key]

  - name: int_cacheledger__usage
    description: >-
      Each part of the usage, with the public measures. Every daily mart sums this.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [origin, part_key]

  - name: int_cacheledger__conversation_parts
    description: >-
      Each conversation's calls under one set of labels, team and rate, in dollars. Tokens are summed before they are
      priced.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [conversation_id, label_set_id, team, cost_basis, priced_by, rate_id]

  - name: int_cacheledger__priced_prompts
    description: >-
      Each call whose prompt has a fingerprint, with its rates and what any break cost.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__section_costs
    description: >-
      What each distinct section of a prompt cost to carry, by day, owner, rate and tools called.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, label_set_id, team, cost_basis, part_kind, section_hash, called_tools, priced_by, input_rate,
                  read_rate, write_rate, long_write_rate]
