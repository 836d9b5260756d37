slice_name: Miss causes
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [miss_cause]
  metrics: [rebuild_cost, possible_rebuild_cost]
  timeseries_limit_metric: rebuild_cost
  order_desc: true
  show_cell_bars: false
  allow_render_html: false
  adhoc_filters:
    - {clause: WHERE, expressionType: SIMPLE, subject: usage_date, operator: TEMPORAL_RANGE, comparator: No filter}
uuid: fe43b6be-811d-56c2-8b22-c4c48e607f25
dataset_uuid: 177fed5d-f22d-5b96-93c7-03ce31d32a7c
version: 1.0.0
