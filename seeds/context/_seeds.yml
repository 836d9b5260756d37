seeds:
  - name: cacheledger__context_habits
    description: >-
      Each habit that fct_context_estimates prices, and what it assumes. A summary is `summary_tokens` of output.
      The next prompt is the conversation's first plus `carried_tokens`, for the summary and the files that are read
      again. Most compactions in public Claude Code transcripts carry 15,000 to 19,000.
    config:
      column_types: {limit_tokens: bigint, pause_seconds: bigint, summary_tokens: bigint, carried_tokens: bigint}
