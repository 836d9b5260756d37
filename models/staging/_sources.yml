sources:
  - name: cacheledger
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
      - name: session_costs
      - name: prompts
      - name: prompt_blocks
      - name: prompt_texts
      - name: prompt_turns
      - name: names
      - name: rejected_records
      - name: files
        description: >
          One row for each file. It is as fresh as the configured source that has gone longest without a new readable
          file, so a busy source cannot hide one that has stopped. With none configured, all files count as one source.
        config:
          loaded_at_query: >
            {% set raw = this.database ~ '.' ~ this.schema %}
            select min(loaded_at) from (
                select max(loads.loaded_at) as loaded_at
                from {{ this }} as files
                inner join {{ raw }}.loads on files.load_id = loads.load_id
                left join {{ raw }}.sources on files.source = sources.source
                where files.format is not null
                    and (sources.source is not null or not exists (select 1 from {{ raw }}.sources))
                group by sources.source
            ) as latest
          freshness:
            warn_after: {count: 36, period: hour}
            error_after: {count: 7, period: day}
      - name: replaced_bills
      - name: closed_months
      - name: closed_charges
      - name: loads
      - name: runs
      - name: state
      - name: settings
      - name: alert_settings
      - name: sources
      - name: source_links
      - name: team_rules
      - name: user_prices
      - name: user_aliases
