models:
  - name: int_cacheledger__context_totals
    description: >-
      Calls summed by the size of their prompts, date, labels and rate.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [above_tokens, usage_date, label_set_id, client_version, team, cost_basis, priced_by, rate_id]

  - name: int_cacheledger__long_turns
    description: >-
      Each call of an agent that a summary could have shortened, with the previous such call's length.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__earlier_compactions
    description: >-
      Each call that compacting at a limit would have shortened, with the tokens dropped and the summaries written
      just before it.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__fresh_starts
    description: >-
      Each call that a fresh start after a break would have shortened, in the same columns. The summary is written
      before the break, while the cache is warm.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__shortened_totals
    description: >-
      The tokens that each habit drops and adds, summed by conversation, date, labels and rate.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [estimate, conversation_id, usage_date, label_set_id, client_version, team, cost_basis, priced_by,
              rate_id]
