slice_name: Hit rate
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: cache_hit_rate
  y_axis_format: .1%
  subtitle: of all input tokens
  subtitle_font_size: 0.15
  header_font_size: 0.3
  adhoc_filters:
    - {clause: WHERE, expressionType: SIMPLE, subject: usage_date, operator: TEMPORAL_RANGE, comparator: No filter}
uuid: 0d3e8ae6-30fc-5ae9-8dd0-8eeecf185c5b
dataset_uuid: 38bffee4-32fa-52fd-85bd-c593c29e590d
version: 1.0.0
