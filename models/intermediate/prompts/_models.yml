models:
  - name: int_cacheledger__prompted_calls
    description: >-
      Each call whose prompt has a fingerprint, with that prompt's shape and its cache's rules.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__prompt_heads
    description: >-
      Each distinct set of tools and system text in each cache, and whether the provider ignores how it differs from
      its like.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [cache_key, tools_hash, system_hash]

  - name: int_cacheledger__prompt_branches
    description: >-
      Each distinct history, with where it left the earlier ones and whether it rewrote one.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [last_turn_hash]

  - name: int_cacheledger__history_links
    description: >-
      Each call that may have lost some of its history, with the call that it continues, repeats or rewrites.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__opening_links
    description: >-
      Each call that did not read all of its opening, with the latest call whose prompt is most like it.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]

  - name: int_cacheledger__prompt_pairs
    description: >-
      Each call and each earlier call to compare it with: one for its history, and one for its opening.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id, is_history]

  - name: int_cacheledger__compared_blocks
    description: >-
      Each block on either side of each pair of sections that differ.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [pair_key, is_own, position]

  - name: int_cacheledger__compared_texts
    description: >-
      Each long text that the earlier section lacks, and how much of it that section holds all the same.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [pair_key, position]

  - name: int_cacheledger__compared_sections
    description: >-
      Each pair of sections that differ: the first difference, and how much they share.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [pair_key]

  - name: int_cacheledger__pair_sections
    description: >-
      Each section of each pair of calls: how it changed, and how much of it is shared.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id, is_history, section]

  - name: int_cacheledger__pair_changes
    description: >-
      Each pair of calls, with all that they share and the first change that broke the cache.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id, is_history]

  - name: int_cacheledger__pair_losses
    description: >-
      Each pair of calls, with the tokens that a change or a breakpoint's place lost, and what a fix regains.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id, is_history]

  - name: int_cacheledger__prompt_findings
    description: >-
      Each call that lost tokens to its prompt's shape, or for which an earlier call had left an entry.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]
