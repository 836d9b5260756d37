models:
  - name: time_spine
    description: Every day from 2020 to 2099, which MetricFlow requires.
    time_spine: {standard_granularity_column: date_day}
    columns:
      - {name: date_day, granularity: day}

# The keys are entities, so that one `--group-by team` serves metrics from all three tables.
semantic_models:
  - name: token_usage
    model: ref('fct_cache_hit_rate')
    primary_entity: token_day
    defaults: &defaults {agg_time_dimension: usage_date}
    dimensions: &dimensions
      - {name: usage_date, type: time, type_params: {time_granularity: day}}
    entities: &keys
      - {name: team, type: foreign}
      - {name: provider, type: foreign}
      - {name: platform, type: foreign}
      - {name: model, type: foreign}
      - {name: cost_basis, type: foreign}
    measures:
      - {name: request_count, agg: sum, create_metric: true}
      - {name: cache_read_tokens, agg: sum, create_metric: true}
      - {name: total_input_tokens, agg: sum, create_metric: true}
      - {name: output_tokens, agg: sum, create_metric: true}

  # Dollars leave out usage on a flat plan, which is not billed by the token.
  - name: savings
    model: ref('fct_cache_savings')
    primary_entity: savings_day
    defaults: *defaults
    dimensions: *dimensions
    entities: *keys
    measures:
      - name: cost_usd
        expr: case when cost_basis != 'subscription' then cost_usd end
        agg: sum
        create_metric: true
      - name: no_cache_input_cost_usd
        expr: case when cost_basis != 'subscription' then no_cache_input_cost_usd end
        agg: sum
        create_metric: true
      - name: net_savings_usd
        expr: case when cost_basis != 'subscription' then net_savings_usd end
        agg: sum
        create_metric: true
      - name: plan_usage_usd
        description: What usage on a flat plan would have cost per token.
        expr: case when cost_basis = 'subscription' then cost_usd end
        agg: sum
        create_metric: true
      - {name: unpriced_tokens, agg: sum, create_metric: true}

  - name: write_ledger
    model: ref('fct_wasted_writes')
    primary_entity: ledger_day
    defaults: *defaults
    dimensions: *dimensions
    entities: *keys
    measures:
      - {name: cache_write_tokens, agg: sum, create_metric: true}
      - {name: wasted_tokens, agg: sum, create_metric: true}
      - {name: unknown_tokens, agg: sum, create_metric: true}
      - name: wasted_usd
        expr: case when cost_basis != 'subscription' then wasted_usd end
        agg: sum
        create_metric: true
