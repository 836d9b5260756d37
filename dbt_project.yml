name: cacheledger
version: 0.1.0
profile: cacheledger
require-dbt-version: ">=1.11.0"

test-paths: [tests/dbt]

flags:
  send_anonymous_usage_stats: false

vars:
  # Incremental models start afresh when this changes, as they do when a model or a seed does.
  cacheledger_version: 0.1.0

seeds:
  cacheledger:
    thresholds:
      +column_types: {amount: bigint}

models:
  cacheledger:
    staging:
      +materialized: view
    intermediate:
      +materialized: table
      +incremental_strategy: append
      +on_schema_change: sync_all_columns
    marts:
      +materialized: table
      +access: public
      +contract: {enforced: true, alias_types: false}
