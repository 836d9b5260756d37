models:
  - name: int_cacheledger__workload_labels
    description: >-
      Each owner of usage, with its workload, the scope of its settings, and the first day that advice looks at.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [label_set_id, team, cost_basis]

  - name: int_cacheledger__workload_signs
    description: >-
      Each workload and day: what it cost, how it missed, and what each other policy would have saved.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [workload_key, usage_date]

  - name: int_cacheledger__advice_scopes
    description: >-
      Each scope of a setting, with its workloads' signs summed over its latest days.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [scope_key]

  - name: int_cacheledger__break_savings
    description: >-
      Each workload, day and kind of break at each place, with what mending it would have saved.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [workload_key, usage_date, action, break_kind, break_at, break_detail, value_kind, obstacle]

  - name: int_cacheledger__daily_savings
    description: >-
      Each workload and day, and each way to reckon each action's saving.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [workload_key, usage_date, action, reason]

  - name: int_cacheledger__count_advice
    description: >-
      Each scope and each reason that its counts give for an action.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [scope_key, action, reason]

  - name: int_cacheledger__break_advice
    description: >-
      Each scope and each action that its recurring breaks call for, described by the dearest of them.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [scope_key, action, reason]

  - name: int_cacheledger__advice_candidates
    description: >-
      Each scope and each reason for an action that is, or was, worth taking, with the day on which the problem
      stopped.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [scope_key, action, reason]

  - name: int_cacheledger__advice
    description: >-
      Each scope and each action that is advised or was needed, with its remedy. Rivals for one setting are settled
      here.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [scope_key, action]
