slice_name: Top fixes
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [summary, team, model, workload]
  metrics: [savings]
  timeseries_limit_metric: savings
  order_desc: true
  show_cell_bars: false
  allow_render_html: false
uuid: 1cca049d-2d65-5c43-bee4-8d83f1a8d5cd
dataset_uuid: 843099d8-d644-5dee-8e1a-6b215ab87b5e
version: 1.0.0
