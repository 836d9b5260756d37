unit_tests:
  - name: a_prefix_is_read_until_the_last_millisecond_of_its_lifetime
    model: int_cacheledger__prefix_matches
    overrides:
      macros: {is_incremental: false}
    given:
      - input: ref('int_cacheledger__thresholds')
        format: sql
        rows: select 82800000 as horizon_ms, interval '23' hour as horizon
      - input: ref('int_cacheledger__call_neighbours')
        rows: []
      - input: ref('int_cacheledger__matchable_calls')
        format: csv
        rows: |
          call_id,started_at,cache_key,needs_match,ttl_ms,at_ms,read_tokens,write_tokens,end_tokens
          1,2026-12-01 00:00:00,1,true,300000,0,0,5000,5000
          2,2026-12-01 00:05:00,1,true,300000,300000,5000,0,5000
          3,2026-12-01 00:00:00,1,true,300000,0,0,4000,4000
          4,2026-12-01 00:15:00,1,true,300000,900000,0,3000,3000
          5,2026-12-01 00:20:00,1,true,300000,1200001,3000,0,3000
    expect:
      rows:
        - {call_id: 1, matched_tokens: 5000}
        - {call_id: 2, matched_tokens: null}
        - {call_id: 4, matched_tokens: null}
        - {call_id: 5, matched_tokens: null}

  - name: a_write_stays_open_until_its_lifetime_has_been_watched
    model: int_cacheledger__write_ledger
    given:
      - input: ref('int_cacheledger__thresholds')
        format: sql
        rows: select 82800000 as horizon_ms
      - input: ref('int_cacheledger__label_sets')
        format: csv
        rows: |
          label_set_id,has_timeline,short_ttl_ms,long_ttl_ms,watched_until_ms
          1,true,300000,3600000,3600000
          2,false,,,3600000
      - input: ref('int_cacheledger__prefix_matches')
        rows: []
      - input: ref('int_cacheledger__spanning_reads')
        rows: []
      - input: ref('int_cacheledger__call_neighbours')
        format: csv
        rows: |
          call_id,label_set_id,at_ms,read_tokens,write_tokens,long_write_tokens
          1,1,3300000,0,100,0
          2,1,3300001,0,100,0
          3,1,0,0,100,80
          4,1,1,0,100,80
          5,2,0,0,100,0
    expect:
      format: csv
      rows: |
        call_id,wasted_short_tokens,wasted_long_tokens,open_short_tokens,open_long_tokens,unknown_short_tokens
        1,100,0,0,0,0
        2,0,0,100,0,0
        3,20,80,0,0,0
        4,20,0,0,80,0
        5,0,0,0,0,100

  - name: a_miss_gets_the_first_cause_that_fits
    model: int_cacheledger__miss_causes
    given:
      - input: ref('int_cacheledger__expected_reads')
        rows:
          - &call
            {call_id: 1, has_id: true, miss_method: conversation, expected_tokens: 5000, prompt_tokens: 6000,
             read_tokens: 0, write_tokens: 6000, idle_ms: 300000, lifetime_ms: 300000, granularity_tokens: 128,
             minimum_tokens: 1024, needs_opt_in: true, is_switch: false}
          - {<<: *call, call_id: 2, idle_ms: 300001}
          - {<<: *call, call_id: 3, idle_ms: 300001, diagnosed_cause: tools_changed}
          - {<<: *call, call_id: 4, follows: compaction, diagnosed_cause: prefix_changed}
          - {<<: *call, call_id: 5, read_tokens: 4872}
          - {<<: *call, call_id: 6, read_tokens: 4873}
          - {<<: *call, call_id: 7, write_tokens: 0}
          - {<<: *call, call_id: 8, changed_setting: effort}
          - {<<: *call, call_id: 9, has_id: false, miss_method: similar_length, idle_ms: 300001}
          - {<<: *call, call_id: 10, miss_method: fingerprint, break_kind: volatile_value, idle_ms: 300001}
          - {<<: *call, call_id: 11, miss_method: fingerprint, read_tokens: 2000}
    expect:
      format: csv
      rows: |
        call_id,miss_cause,missed_tokens,is_miss_a_bound
        1,unexplained,5000,false
        2,expired,5000,false
        3,tools_changed,5000,false
        4,compacted,5000,false
        5,prefix_changed,128,false
        6,,0,false
        7,caching_off,5000,false
        8,settings_changed,5000,false
        9,expired,5000,true
        10,prefix_changed,5000,false
        11,unexplained,3000,false
