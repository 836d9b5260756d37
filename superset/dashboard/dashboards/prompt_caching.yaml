dashboard_title: Prompt caching
slug: cacheledger
published: true
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID:
    id: ROOT_ID
    type: ROOT
    children: [GRID_ID]
  GRID_ID:
    id: GRID_ID
    type: GRID
    children: [ROW-1, ROW-2, ROW-3, ROW-4, ROW-5]
  ROW-1:
    id: ROW-1
    type: ROW
    children: [CHART-1, CHART-2, CHART-3, CHART-4]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-1:
    id: CHART-1
    type: CHART
    children: []
    meta: {chartId: 1, uuid: 90677ad2-4b58-5c05-b576-1e8573a42efe, width: 3, height: 24}
  CHART-2:
    id: CHART-2
    type: CHART
    children: []
    meta: {chartId: 2, uuid: 0d3e8ae6-30fc-5ae9-8dd0-8eeecf185c5b, width: 3, height: 24}
  CHART-3:
    id: CHART-3
    type: CHART
    children: []
    meta: {chartId: 3, uuid: d3733186-83d2-57f1-a62b-3f58f32a191d, width: 3, height: 24}
  CHART-4:
    id: CHART-4
    type: CHART
    children: []
    meta: {chartId: 4, uuid: cf939b3d-411c-5163-a160-100bc1ba6464, width: 3, height: 24}
  ROW-2:
    id: ROW-2
    type: ROW
    children: [CHART-5, CHART-6]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-5:
    id: CHART-5
    type: CHART
    children: []
    meta: {chartId: 5, uuid: a5a145fe-a1e4-58bf-909d-d03dc24c1f3f, width: 6, height: 50}
  CHART-6:
    id: CHART-6
    type: CHART
    children: []
    meta: {chartId: 6, uuid: fb325282-c55c-5915-ba2d-3f42846f5e96, width: 6, height: 50}
  ROW-3:
    id: ROW-3
    type: ROW
    children: [CHART-7]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-7:
    id: CHART-7
    type: CHART
    children: []
    meta: {chartId: 7, uuid: 4d50bb69-7a3a-5bbf-b0ba-b9c28d9d3cca, width: 12, height: 48}
  ROW-4:
    id: ROW-4
    type: ROW
    children: [CHART-8]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-8:
    id: CHART-8
    type: CHART
    children: []
    meta: {chartId: 8, uuid: 9dc74b40-94db-50b2-b82f-445b7e057e5e, width: 12, height: 60}
  ROW-5:
    id: ROW-5
    type: ROW
    children: [CHART-9, CHART-10]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-9:
    id: CHART-9
    type: CHART
    children: []
    meta: {chartId: 9, uuid: fe43b6be-811d-56c2-8b22-c4c48e607f25, width: 4, height: 56}
  CHART-10:
    id: CHART-10
    type: CHART
    children: []
    meta: {chartId: 10, uuid: 1cca049d-2d65-5c43-bee4-8d83f1a8d5cd, width: 8, height: 56}
metadata:
  native_filter_configuration:
    - id: NATIVE_FILTER-dates
      type: NATIVE_FILTER
      name: Dates
      filterType: filter_time
      targets:
        - {}
      controlValues: {}
      defaultDataMask: {}
      cascadeParentIds: []
      scope:
        rootPath: [ROOT_ID]
        excluded: [10]
    - id: NATIVE_FILTER-team
      type: NATIVE_FILTER
      name: Team
      filterType: filter_select
      targets:
        - datasetUuid: 38bffee4-32fa-52fd-85bd-c593c29e590d
          column: {name: team}
      controlValues: {multiSelect: true}
      defaultDataMask: {}
      cascadeParentIds: []
      scope:
        rootPath: [ROOT_ID]
        excluded: []
    - id: NATIVE_FILTER-model
      type: NATIVE_FILTER
      name: Model
      filterType: filter_select
      targets:
        - datasetUuid: 38bffee4-32fa-52fd-85bd-c593c29e590d
          column: {name: model}
      controlValues: {multiSelect: true}
      defaultDataMask: {}
      cascadeParentIds: []
      scope:
        rootPath: [ROOT_ID]
        excluded: []
    - id: NATIVE_FILTER-cost_basis
      type: NATIVE_FILTER
      name: Cost basis
      filterType: filter_select
      targets:
        - datasetUuid: 38bffee4-32fa-52fd-85bd-c593c29e590d
          column: {name: cost_basis}
      controlValues: {multiSelect: true}
      defaultDataMask: {}
      cascadeParentIds: []
      scope:
        rootPath: [ROOT_ID]
        excluded: []
uuid: c01b4512-e796-5a22-9fbe-d9ec3b0da387
version: 1.0.0
