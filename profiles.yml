cacheledger:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('CACHELEDGER_DIR', 'warehouse') }}/warehouse.duckdb"
      # DuckDB spreads each query over every core. These only let dbt prepare other models meanwhile.
      threads: 4
      config_options:
        autoinstall_known_extensions: false
        preserve_insertion_order: false
        checkpoint_threshold: 1GB  # one checkpoint, at the end
        # Past this DuckDB spills to disk.
        memory_limit: "{{ env_var('CACHELEDGER_MEMORY', '3GB') }}"
        temp_directory: "{{ env_var('CACHELEDGER_DIR', 'warehouse') }}/.cache/spill"
    # `cacheledger ship` reads the same variables. See docs/trino.md.
    trino:
      type: trino
      host: "{{ env_var('CACHELEDGER_TRINO_HOST') }}"
      port: "{{ env_var('CACHELEDGER_TRINO_PORT', '8080') | as_number }}"
      user: "{{ env_var('CACHELEDGER_TRINO_USER', 'cacheledger') }}"
      method: "{{ 'ldap' if env_var('CACHELEDGER_TRINO_PASSWORD', '') else 'none' }}"
      password: "{{ env_var('CACHELEDGER_TRINO_PASSWORD', '') }}"
      database: "{{ env_var('CACHELEDGER_TRINO_CATALOG', 'iceberg') }}"
      schema: "{{ env_var('CACHELEDGER_TRINO_SCHEMA', 'cacheledger') }}"
      cert: true  # dbt-trino would otherwise accept any certificate
      timezone: UTC
      threads: 4
