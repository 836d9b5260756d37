seeds:
  - name: cacheledger__thresholds
    description: Each number that a rule of the timeline or of the advice rests on, and its reason.
    config:
      column_types: {amount: bigint}

  - name: cacheledger__line_kinds
    description: Each kind of line into which a report's row or a day's calls are split, to compare them.

  - name: cacheledger__actions
    description: Each action that can be advised, and the least share of input cost that it must save.

  - name: cacheledger__action_remedies
    description: >
      How to take each action with one agent or API, with `any` application, or with `any_agent`. An action with no row
      that applies is not advised. `mark` says how to write a breakpoint, and `find_out` how to settle an upper bound.

  - name: cacheledger__break_kinds
    description: How to describe and mend each kind of prefix break, and how often it must recur to be worth advice.

  - name: cacheledger__issue_remedies
    description: Each data issue, what it does to the figures, and what to do.

  - name: cacheledger__id_shapes
    description: >
      Each known shape of request id, as a `like` pattern, the format that it is limited to, if any, and whether a
      gateway, a tracer or a reader made it up. An id of no known shape is the provider's own, unless it may repeat.
