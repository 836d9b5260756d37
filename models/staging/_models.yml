models:
  - name: stg_cacheledger__calls
    description: >-
      Each copy of each call, as its source reported it. A file may repeat a call, so no key is unique before the
      copies are merged.
    columns:
      - {name: record_hash, data_tests: [not_null]}
      - {name: file_id, data_tests: [not_null]}
      - {name: started_at, data_tests: [not_null]}

  - name: stg_cacheledger__usage_buckets
    description: >-
      Each row of each usage report. Rows repeated inside one export add up, so no key is unique.
    columns:
      - {name: record_hash, data_tests: [not_null]}
      - {name: file_id, data_tests: [not_null]}
      - {name: period_start, data_tests: [not_null]}

  - name: stg_cacheledger__billed_costs
    description: >-
      Each row of each bill. Rows repeated inside one export add up, so no key is unique.
    columns:
      - {name: record_hash, data_tests: [not_null]}
      - {name: file_id, data_tests: [not_null]}
      - {name: amount, data_tests: [not_null]}

  - name: stg_cacheledger__explicit_caches
    description: >-
      Each sighting of a Gemini explicit cache. A log may repeat one, so no key is unique.
    columns:
      - {name: cache_name, data_tests: [not_null]}
      - {name: file_id, data_tests: [not_null]}

  - name: stg_cacheledger__names
    description: >-
      Each key or workspace id whose name a provider has listed, with the name that was loaded last.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [kind, id]

  - name: stg_cacheledger__rejected_records
    description: >-
      Each record that was set aside. One line of a file may hold several.
    columns:
      - {name: file_id, data_tests: [not_null]}
      - {name: line, data_tests: [not_null]}

  - name: stg_cacheledger__files
    description: >-
      Each content of a file that a load has met, whether or not it could be read.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [file_id]

  - name: stg_cacheledger__loads
    description: >-
      Each load that changed the raw tables, with the time of the earliest call that it bears on.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [load_id]

  - name: stg_cacheledger__runs
    description: >-
      Each command that wrote to the workspace, and how it ended.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [command, started_at]

  - name: stg_cacheledger__state
    description: >-
      Each fact that the loader keeps about the workspace, such as when its settings last changed.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [key]

  - name: stg_cacheledger__settings
    description: >-
      The one row of general settings.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [time_zone]

  - name: stg_cacheledger__alert_settings
    description: >-
      The one row of limits for alerts.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [least_usd]

  - name: stg_cacheledger__sources
    description: >-
      Each source in cacheledger.toml.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [source]

  - name: stg_cacheledger__team_rules
    description: >-
      Each line of teams.csv, with the half-open range of dates that it covers. A `team` line has a row for each
      later name of its team.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [line, first_date]

  - name: stg_cacheledger__closed_months
    description: >-
      Each month that `cacheledger close` has closed.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_month]

  - name: stg_cacheledger__closed_charges
    description: >-
      Each row that fct_chargeback_lines had for a month when it was closed.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_month, team, basis, corrects_month, provider, platform, model, source, account, workspace,
              api_key, user_name, project, agent, workload, client_version, service_tier, region, tags]

  - name: stg_cacheledger__user_prices
    description: >-
      Each line of prices.csv. Open ends are values, so that a lookup needs no null checks.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [line]

  - name: stg_cacheledger__user_aliases
    description: >-
      Each line of model_aliases.csv.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [line]

  - name: stg_cacheledger__session_costs
    description: >-
      Each agent's session that states its own running cost, with the latest figure.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [session_id]

  - name: stg_cacheledger__replaced_bills
    description: >-
      Each stretch of a bill that a later version of its file has replaced.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [file_id, load_id, currency, first_date]

  - name: stg_cacheledger__source_links
    description: >-
      Each value of each source's `covered_by` and `provider_key` settings.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [source, setting, value]

  - name: stg_cacheledger__prompts
    description: >-
      Each distinct prompt's shape.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [prompt_hash]

  - name: stg_cacheledger__prompt_blocks
    description: >-
      Each block of each distinct section: a prompt's tools, system text, settings or opening.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [section_hash, position]

  - name: stg_cacheledger__prompt_texts
    description: >-
      Each long text, as the hashes of its pieces.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [masked_hash]

  - name: stg_cacheledger__prompt_turns
    description: >-
      Each distinct turn of a history, with the prompt that first held it.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [turn_hash]
