slice_name: Wasted writes
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: wasted
  y_axis_format: $,.2f
  subtitle: at least
  subtitle_font_size: 0.15
  header_font_size: 0.3
  adhoc_filters:
    - {clause: WHERE, expressionType: SIMPLE, subject: usage_date, operator: TEMPORAL_RANGE, comparator: No filter}
uuid: cf939b3d-411c-5163-a160-100bc1ba6464
dataset_uuid: 38bffee4-32fa-52fd-85bd-c593c29e590d
version: 1.0.0
