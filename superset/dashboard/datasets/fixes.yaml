table_name: cacheledger_fixes
description: The fixes whose savings are not just an upper bound.
schema: main
sql: select * from fct_recommendations where cost_basis != 'subscription' and not is_upper_bound
columns:
  - {column_name: team, verbose_name: Team, type: VARCHAR}
  - {column_name: provider, verbose_name: Provider, type: VARCHAR}
  - {column_name: platform, verbose_name: Platform, type: VARCHAR}
  - {column_name: model, verbose_name: Model, type: VARCHAR}
  - {column_name: cost_basis, verbose_name: Cost basis, type: VARCHAR}
  - {column_name: workload, verbose_name: Workload, type: VARCHAR}
  - {column_name: summary, verbose_name: Summary, type: VARCHAR}
metrics:
  - {metric_name: savings, verbose_name: Savings, expression: sum(sure_savings_usd), d3format: '$,.2f'}
uuid: 843099d8-d644-5dee-8e1a-6b215ab87b5e
database_uuid: 7f533da8-1220-5302-9695-92dcaee1b67f
version: 1.0.0
