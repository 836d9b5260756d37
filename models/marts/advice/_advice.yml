models:
  - name: fct_model_comparison
    description: >-
      What each month's calls would have cost on other models, at those models' latest standard prices. The token
      counts stay the same, but each model's own minimum and lifetimes apply. Filter to one `other_model` before you
      add up rows.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_month, team, platform, model, other_platform, other_model]
    columns:
      - {name: usage_month, data_type: date, description: '{{ doc("usage_month") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - name: other_platform
        data_type: varchar
        description: The company or service that would bill for the other model.
      - name: other_model
        data_type: varchar
        description: The model to compare with.
      - name: token_cost_usd
        data_type: decimal(38,14)
        description: What the input and output really cost.
      - name: other_token_cost_usd
        data_type: decimal(38,14)
        description: >-
          What the same tokens would have cost on the other model. It may count the same text as more or fewer tokens.

  - name: fct_recommendations
    description: >-
      One row for each change that is worth making to a workload, judged on its latest 90 days. A coding agent's
      settings apply to all of its models, so it has one row for each action, and its model is `all` if it used
      several.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [team, platform, model, cost_basis, workload, action]
    columns:
      - name: rank
        data_type: bigint
        description: The row's place in the advice. 1 saves the most.
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: workload, data_type: varchar, description: '{{ doc("workload") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: action, data_type: varchar, description: '{{ doc("action") }}'}
      - name: savings_usd
        data_type: decimal(38,14)
        description: >-
          What the action would have saved in the period. Upper bounds overlap other rows, so add up
          `sure_savings_usd` instead.
      - {name: is_upper_bound, data_type: boolean, description: '{{ doc("is_upper_bound") }}'}
      - name: sure_savings_usd
        data_type: decimal(38,14)
        description: >-
          The same as `savings_usd`, but 0 for an upper bound. No saving is counted twice, so you can add this up.
      - name: input_cost_usd
        data_type: decimal(38,14)
        description: What the workload's input and cache storage cost in the period.
      - {name: period_start, data_type: date, description: '{{ doc("period_start") }}'}
      - {name: period_end, data_type: date, description: '{{ doc("period_end") }}'}
      - {name: summary, data_type: varchar, description: '{{ doc("summary") }}'}
      - {name: evidence, data_type: varchar, description: '{{ doc("evidence") }}'}
      - {name: remedy, data_type: varchar, description: '{{ doc("remedy") }}'}
      - {name: break_kind, data_type: varchar, description: '{{ doc("break_kind") }}'}
      - {name: break_at, data_type: varchar, description: '{{ doc("break_at") }}'}
      - {name: break_detail, data_type: varchar, description: '{{ doc("break_detail") }}'}

  - name: fct_action_savings
    description: >-
      What each advised action, and each fixed problem, would have saved on each day. It adds up to
      fct_recommendations where `fixed_on` is null.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, team, platform, model, cost_basis, workload, action]
    columns:
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: workload, data_type: varchar, description: '{{ doc("workload") }}'}
      - name: rank
        data_type: bigint
        description: The `rank` of the matching row in fct_recommendations or fct_fixed_problems.
      - {name: action, data_type: varchar, description: '{{ doc("action") }}'}
      - name: savings_usd
        data_type: decimal(38,14)
        description: >-
          What the action would have saved. It is negative on a day when it would have cost more.
      - {name: is_upper_bound, data_type: boolean, description: '{{ doc("is_upper_bound") }}'}
      - name: sure_savings_usd
        data_type: decimal(38,14)
        description: The same as `savings_usd`, but 0 for an upper bound.
      - name: input_cost_usd
        data_type: decimal(38,14)
        description: >-
          What the workload's input and cache storage cost that day. It is repeated for each action, so do not add it
          across actions.
      - name: fixed_on
        data_type: date
        description: >-
          The day on which the problem stopped, if it has.

  - name: fct_fixed_problems
    description: >-
      Each problem that was worth fixing within a workload's latest 90 days, and has stopped.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [team, platform, model, cost_basis, workload, action]
    columns:
      - name: rank
        data_type: bigint
        description: A number that joins fct_action_savings. It continues from the last `rank` of fct_recommendations.
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: workload, data_type: varchar, description: '{{ doc("workload") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: action, data_type: varchar, description: '{{ doc("action") }}'}
      - name: fixed_on
        data_type: date
        description: >-
          The first day of traffic without the problem.
      - name: lost_usd
        data_type: decimal(38,14)
        description: What the problem cost while it lasted.
      - name: saved_since_usd
        data_type: decimal(38,14)
        description: >-
          An estimate of what the fix has saved since, if later tokens would have gone on losing at the same rate.
      - {name: is_upper_bound, data_type: boolean, description: '{{ doc("is_upper_bound") }}'}
      - {name: period_start, data_type: date, description: '{{ doc("period_start") }}'}
      - {name: period_end, data_type: date, description: '{{ doc("period_end") }}'}
      - {name: summary, data_type: varchar, description: '{{ doc("summary") }}'}
      - {name: evidence, data_type: varchar, description: '{{ doc("evidence") }}'}
      - {name: remedy, data_type: varchar, description: '{{ doc("remedy") }}'}
      - {name: break_kind, data_type: varchar, description: '{{ doc("break_kind") }}'}
      - {name: break_at, data_type: varchar, description: '{{ doc("break_at") }}'}
      - {name: break_detail, data_type: varchar, description: '{{ doc("break_detail") }}'}
