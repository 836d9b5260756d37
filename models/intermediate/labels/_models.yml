models:
  - name: int_cacheledger__call_labels
    description: >-
      Each set of labels on calls, once for each UTC day that has such a call. By day, so that a build reads only the
      days that are new.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [label_set_id, call_date]

  - name: int_cacheledger__reported_labels
    description: >-
      Each set of labels on any record, as the source spelled them.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [label_set_id]

  - name: int_cacheledger__label_sets
    description: >-
      Each set of labels, and what it means: the model, its cache rules and scope, and the key to its price. Few sets
      occur, so records carry only the id of theirs.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [label_set_id]

  - name: int_cacheledger__team_matches
    description: >-
      Each line of teams.csv that matches each set of labels.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [label_set_id, line]

  - name: int_cacheledger__teams
    description: >-
      Each set of labels and each half-open range of dates, with its team: the first matching rule, else the team that
      the record or source names. A `team` rule may then rename it.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [label_set_id, first_date]

  - name: int_cacheledger__capacity_users
    description: >-
      Each set of labels on calls and each committed deployment that served them, with the days that its fee pays for.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [label_set_id, account, deployment]
