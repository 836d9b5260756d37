models:
  - name: int_cacheledger__stream_calls
    description: >-
      Each call, with the stream that it belongs to and what it leaves in the cache. A stream is a conversation or,
      lacking an id, all of one sender's calls.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__call_neighbours
    description: >-
      Each call, beside the calls before and after it in its stream.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__matchable_calls
    description: >-
      Each call whose cache shows where its entries end, so that it can be matched to others by prefix length.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__prefix_matches
    description: >-
      Each call that uses a prefix of the same length as another call in its cache does, or that reads one which none
      explains.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__spanning_reads
    description: >-
      Each call that read a prefix which ends inside another call's write, and each call whose write was so read.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__resumed_calls
    description: >-
      Each call without a conversation id that seems to resume a conversation after its cache expired.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__write_ledger
    description: >-
      Each call, with the fate of what it wrote: read back, wasted, open or unknown.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__expected_reads
    description: >-
      Each call, with what an earlier call had left for it to read, how that call was found, and how long ago it was.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__miss_causes
    description: >-
      Each call, with what it failed to read and why. docs/causes.md gives the rules.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__long_writes
    description: >-
      Each call whose source does not give its write's lifetime, but states a cost that only the long one explains.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__first_calls
    description: >-
      Each call that has no earlier call in its conversation, and that stands in a run of its sender's calls that read
      nothing, or between two equal hits.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]
