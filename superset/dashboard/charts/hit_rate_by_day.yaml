slice_name: Hit rate by day
viz_type: echarts_timeseries_line
params:
  viz_type: echarts_timeseries_line
  x_axis: usage_date
  time_grain_sqla: P1D
  metrics: [cache_hit_rate]
  groupby: [team]
  y_axis_format: .0%
  show_legend: true
  rich_tooltip: true
  adhoc_filters:
    - {clause: WHERE, expressionType: SIMPLE, subject: usage_date, operator: TEMPORAL_RANGE, comparator: No filter}
uuid: a5a145fe-a1e4-58bf-909d-d03dc24c1f3f
dataset_uuid: 38bffee4-32fa-52fd-85bd-c593c29e590d
version: 1.0.0
