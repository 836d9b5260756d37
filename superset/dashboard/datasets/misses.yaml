table_name: cacheledger_misses
description: What misses cost, by cause.
schema: main
sql: select * from fct_miss_causes where cost_basis != 'subscription'
main_dttm_col: usage_date
columns:
  - {column_name: usage_date, type: DATE, is_dttm: true}
  - {column_name: team, verbose_name: Team, type: VARCHAR}
  - {column_name: provider, verbose_name: Provider, type: VARCHAR}
  - {column_name: platform, verbose_name: Platform, type: VARCHAR}
  - {column_name: model, verbose_name: Model, type: VARCHAR}
  - {column_name: cost_basis, verbose_name: Cost basis, type: VARCHAR}
  - {column_name: miss_cause, verbose_name: Miss cause, type: VARCHAR}
metrics:
  - {metric_name: rebuild_cost, verbose_name: Rebuild cost, expression: sum(case when not is_upper_bound then rebuild_cost_usd
      end), d3format: '$,.2f'}
  - {metric_name: possible_rebuild_cost, verbose_name: Possibly more, expression: sum(case when is_upper_bound then
      rebuild_cost_usd end), d3format: '$,.2f'}
uuid: 177fed5d-f22d-5b96-93c7-03ce31d32a7c
database_uuid: 7f533da8-1220-5302-9695-92dcaee1b67f
version: 1.0.0
