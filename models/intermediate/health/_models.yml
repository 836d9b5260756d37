models:
  - name: int_cacheledger__workload_days
    description: >-
      Each workload's day, beside the two weeks before it.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, team, model, workload]

  - name: int_cacheledger__workload_alerts
    description: >-
      Each alert about a workload's day.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [alert_date, alert, team, model, subject]

  - name: int_cacheledger__usage_issues
    description: >-
      Each doubt about each part of the usage.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [origin, part_key, issue]

  - name: int_cacheledger__report_issues
    description: >-
      Each doubt about a source's reports or bills, for each subject and day.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [issue, source, subject, usage_date]

  - name: int_cacheledger__file_issues
    description: >-
      Each file that could not be read in full, and each line of prices.csv that sets no rate.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [issue, source, subject]

  - name: int_cacheledger__session_checks
    description: >-
      Each agent's session that states its own cost and has only priced calls, with ours for all of them and for those
      that had started by then.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [session_id]

  - name: int_cacheledger__cost_gaps
    description: >-
      Each source and model, or a source's sessions, whose own cost is neither our list nor our contract cost.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [source, subject]

  - name: int_cacheledger__source_clocks
    description: >-
      Each source with usage, and the first of its own last three days. A source that stopped a month before the
      others has none.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [source]

  - name: int_cacheledger__sku_issues
    description: >-
      Each SKU in each source's bills that could not be placed, has no rate, or was billed far from our rate.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [issue, source, sku]

  - name: int_cacheledger__break_alerts
    description: >-
      Each workload and day on which a kind of prefix break appears that it has not had for two weeks.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [alert_date, team, model, subject]

  - name: int_cacheledger__key_issues
    description: >-
      Each workload whose prompts were fingerprinted under several keys on one day.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [source, workload]
