slice_name: Teams
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [team]
  metrics: [cost, cache_hit_rate, net_savings, wasted, unknown, plan_usage, unpriced]
  timeseries_limit_metric: cost
  order_desc: true
  show_cell_bars: false
  allow_render_html: false
  adhoc_filters:
    - {clause: WHERE, expressionType: SIMPLE, subject: usage_date, operator: TEMPORAL_RANGE, comparator: No filter}
uuid: 4d50bb69-7a3a-5bbf-b0ba-b9c28d9d3cca
dataset_uuid: 38bffee4-32fa-52fd-85bd-c593c29e590d
version: 1.0.0
