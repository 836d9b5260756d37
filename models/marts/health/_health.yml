models:
  - name: fct_alerts
    description: Each alert on each day. `cacheledger check` prints the latest.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [alert_date, alert, team, model, subject]
    columns:
      - name: alert_date
        data_type: date
        description: The day of the usage; for a stale source, the day of the build.
      - name: alert
        data_type: varchar
        description: >-
          `hit_rate_drop`, `waste_jump`, `prefix_break`, `cost_jump`, `negative_savings`, `unpriced_usage`,
          `unassigned_usage`, `bill_gap`, `bills_disagree` or `stale_source`.
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - name: subject
        data_type: varchar
        description: The workload, platform or source.
      - name: observed
        data_type: double
        description: The rate, dollars, tokens or days seen.
      - name: expected
        data_type: double
        description: What was usual, billed or allowed.
      - name: message
        data_type: varchar
        description: A sentence for people.
      - name: is_recent
        data_type: boolean
        description: Whether it is from the last three days of its own source, or still stands. `check` prints these.

  - name: fct_data_issues
    description: Everything that makes a figure incomplete or doubtful, for each source and subject.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [issue, source, subject]
    columns:
      - name: issue
        data_type: varchar
        description: Its name.
      - name: severity
        data_type: varchar
        data_tests: [not_null]  # every issue has a row in the issue remedies seed
        description: >-
          `error` stops publishing; `warning` means that dollars are missing or in doubt; `info`.
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - name: subject
        data_type: varchar
        description: The model, key, file or other source concerned.
      - name: first_date
        data_type: date
        description: The first day affected.
      - name: last_date
        data_type: date
        description: The last day affected.
      - name: record_count
        data_type: bigint
        description: Calls or rows affected.
      - name: tokens
        data_type: bigint
        description: Input and output tokens affected.
      - name: meaning
        data_type: varchar
        description: What it does to the figures.
      - name: remedy
        data_type: varchar
        description: What to do.
