name: cacheledger
version: 0.1.0
profile: cacheledger
require-dbt-version: ">=1.11.0"

test-paths: [tests/dbt]

flags:
  send_anonymous_usage_stats: false
  static_parser: false  # it gives up on any model that calls a macro

query-comment: null  # rendering one for each query slows a build

vars:
  # Incremental models start afresh when this changes, as they do when a model or a seed does.
  cacheledger_version: 0.1.0

seeds:
  cacheledger:
    +full_refresh: true  # so that a release can change a seed's columns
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
      +persist_docs: {relation: true, columns: true}
      # Views here, and tables once published: a row for each call is written once, not twice.
      calls:
        +materialized: view
