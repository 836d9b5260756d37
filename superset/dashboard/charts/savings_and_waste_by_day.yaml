slice_name: Savings and waste by day
viz_type: echarts_timeseries_line
params:
  viz_type: echarts_timeseries_line
  x_axis: usage_date
  time_grain_sqla: P1D
  metrics: [net_savings, wasted]
  groupby: []
  y_axis_format: $,.0f
  show_legend: true
  rich_tooltip: true
  adhoc_filters:
    - {clause: WHERE, expressionType: SIMPLE, subject: usage_date, operator: TEMPORAL_RANGE, comparator: No filter}
uuid: fb325282-c55c-5915-ba2d-3f42846f5e96
dataset_uuid: 38bffee4-32fa-52fd-85bd-c593c29e590d
version: 1.0.0
