unit_tests:
  - name: a_prefix_is_read_until_the_last_millisecond_of_its_lifetime
    model: int_prefix_matches
    overrides:
      macros:
        is_incremental: false
        incremental_tail: {is_whole: true}
    given:
      - input: ref('thresholds')
        rows: [{threshold: horizon_seconds, amount: 82800}]
      - input: ref('int_contexts')
        rows: [{context_id: 1, scope_key: 1, has_timeline: true, bills_writes: true, short_ttl_ms: 300000}]
      - input: ref('int_call_steps')
        format: csv
        rows: |
          call_key,context_id,at_ms,read_tokens,write_tokens,long_write_tokens,end_tokens
          1,1,0,0,5000,0,5000
          2,1,300000,5000,0,0,5000
          3,1,0,0,4000,0,4000
          4,1,900000,0,3000,0,3000
          5,1,1200001,3000,0,0,3000
    expect:
      rows:
        - {call_key: 1, matched_tokens: 5000}
        - {call_key: 2, matched_tokens: null}
        - {call_key: 4, matched_tokens: null}
        - {call_key: 5, matched_tokens: null}

  - name: a_write_stays_open_until_its_lifetime_has_been_watched
    model: int_write_ledger
    given:
      - input: ref('thresholds')
        rows: [{threshold: horizon_seconds, amount: 82800}]
      - input: ref('int_source_ends')
        rows: [{source: app, last_call_ms: 3600000}]
      - input: ref('int_contexts')
        rows:
          - {context_id: 1, source: app, has_timeline: true, short_ttl_ms: 300000, long_ttl_ms: 3600000}
          - {context_id: 2, source: app, has_timeline: false}
      - input: ref('int_prefix_matches')
        rows: []
      - input: ref('int_call_steps')
        format: csv
        rows: |
          call_key,context_id,at_ms,read_tokens,write_tokens,long_write_tokens
          1,1,3300000,0,100,0
          2,1,3300001,0,100,0
          3,1,0,0,100,80
          4,1,1,0,100,80
          5,2,0,0,100,0
    expect:
      format: csv
      rows: |
        call_key,wasted_short_tokens,wasted_long_tokens,open_short_tokens,open_long_tokens,unknown_short_tokens
        1,100,0,0,0,0
        2,0,0,100,0,0
        3,20,80,0,0,0
        4,20,0,0,80,0
        5,0,0,0,0,100
