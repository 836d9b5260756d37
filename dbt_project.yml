name: cacheledger
version: 0.1.0
profile: cacheledger
require-dbt-version: ">=1.11.0"

test-paths: [tests/dbt]

flags:
  send_anonymous_usage_stats: false

models:
  cacheledger:
    staging:
      +materialized: view
    intermediate:
      +materialized: table
    marts:
      +materialized: table
      +access: public
      +contract: {enforced: true, alias_types: false}
