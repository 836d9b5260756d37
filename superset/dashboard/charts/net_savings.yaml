slice_name: Net savings
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: net_savings
  y_axis_format: $,.2f
  subtitle: against no caching
  subtitle_font_size: 0.15
  header_font_size: 0.3
  adhoc_filters:
    - {clause: WHERE, expressionType: SIMPLE, subject: usage_date, operator: TEMPORAL_RANGE, comparator: No filter}
uuid: d3733186-83d2-57f1-a62b-3f58f32a191d
dataset_uuid: 38bffee4-32fa-52fd-85bd-c593c29e590d
version: 1.0.0
