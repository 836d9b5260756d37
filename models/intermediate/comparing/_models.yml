models:
  - name: int_cacheledger__cost_jumps
    description: >-
      Each day on which a workload, a team or the company cost far more than on any of the 14 days before, with the
      dearest of those. Only the narrowest scope that jumped is kept.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, team, workload]

  - name: int_cacheledger__compared_usage
    description: >-
      For each jump in cost, the rows of fct_usage on its day and on the dearest day before it.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [comparison, usage_date, team, provider, platform, model, cost_basis, source, account, workspace,
              api_key, user_name, project, agent, workload, client_version, service_tier, region]

  - name: int_cacheledger__cost_effects
    description: >-
      Each comparison's difference in cost, split exactly into `volume`, `model_mix`, `caching` and `price`.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [comparison, effect]
