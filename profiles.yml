cacheledger:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('CACHELEDGER_DIR', 'warehouse') }}/warehouse.duckdb"
      # One model at a time: DuckDB already spreads each query over every core.
      threads: 1
      config_options:
        autoinstall_known_extensions: false
        preserve_insertion_order: false
        # Past this DuckDB spills to disk.
        memory_limit: "{{ env_var('CACHELEDGER_MEMORY', '3GB') }}"
