sources:
  - name: raw
    description: >
      What `cacheledger load` has read, with counts as each source reported them, and a copy of the settings.
      The columns are the fields in ingest/cacheledger/records.py and settings/rows.py.
    database: "{{ var('cacheledger_raw_database', target.database) }}"
    schema: "{{ var('cacheledger_raw_schema', 'raw') }}"
    tables:
      - name: calls
      - name: usage_buckets
      - name: billed_costs
      - name: explicit_caches
      - name: names
      - name: rejected_records
      - name: files
      - name: loads
        description: One row for each load that found something new.
        config:
          loaded_at_field: loaded_at
          freshness:
            warn_after: {count: 36, period: hour}
            error_after: {count: 7, period: day}
      - name: runs
      - name: state
      - name: settings
      - name: alert_settings
      - name: sources
      - name: team_rules
      - name: user_prices
      - name: user_aliases
