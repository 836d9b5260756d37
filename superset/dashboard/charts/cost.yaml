slice_name: Cost
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: cost
  y_axis_format: $,.2f
  subtitle: at list or contract prices
  subtitle_font_size: 0.15
  header_font_size: 0.3
  adhoc_filters:
    - {clause: WHERE, expressionType: SIMPLE, subject: usage_date, operator: TEMPORAL_RANGE, comparator: No filter}
uuid: 90677ad2-4b58-5c05-b576-1e8573a42efe
dataset_uuid: 38bffee4-32fa-52fd-85bd-c593c29e590d
version: 1.0.0
