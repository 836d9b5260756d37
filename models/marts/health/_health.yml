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
        description: The day of the usage. For `stale_source`, it is the day of the build.
      - name: alert
        data_type: varchar
        description: >-
          `hit_rate_drop`, `waste_jump` and `cost_jump`: the hit rate fell, or waste or cost rose, against earlier
          days. `prefix_break`: a new kind of break appeared. `negative_savings`: caching cost more than it saved.
          `unpriced_usage` and `unassigned_usage`: some usage has no price, or no team. `bill_gap`: usage and the bill
          differ. `bills_disagree`: two files give different bills for a day. `stale_source`: a source has stopped
          bringing usage.
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - name: subject
        data_type: varchar
        description: The workload, platform or source that the alert is about.
      - name: observed
        data_type: double
        description: The figure that raised the alert. It is a rate, dollars, tokens or days, as `message` says.
      - name: expected
        data_type: double
        description: >-
          The figure that `observed` was compared with: what was usual, billed or allowed.
      - name: message
        data_type: varchar
        description: A sentence that describes the alert.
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
        description: The kind of issue, such as `unknown_model`. `meaning` explains it.
      - name: severity
        data_type: varchar
        data_tests: [not_null]  # every issue has a row in the issue remedies seed
        description: >-
          `error` stops the tables from being published. `warning` means that dollars are missing or in doubt. `info`
          is only worth knowing.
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
        description: A sentence that says what the issue does to the figures.
      - name: remedy
        data_type: varchar
        description: What to do.
