models:
  - name: fct_model_comparison
    description: >-
      Each month's calls at other models' latest standard prices, with the same token counts, under those models'
      minimums and lifetimes. Filter to one `other_model` before summing.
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
        description: Who would bill.
      - name: other_model
        data_type: varchar
        description: The model to compare with.
      - name: token_cost_usd
        data_type: decimal(38,14)
        description: Input and output dollars as they were.
      - name: other_token_cost_usd
        data_type: decimal(38,14)
        description: The same tokens at the other model's rates. Its tokeniser may differ.

  - name: fct_recommendations
    description: >-
      Each action worth taking for each workload, over its latest 90 days. A ready-made agent's settings govern all of
      its models, so it has one row for an action, with `all` as its model if it used several.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [team, platform, model, cost_basis, workload, action]
    columns:
      - name: rank
        data_type: bigint
        description: 1 for the most dollars.
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: workload, data_type: varchar, description: '{{ doc("workload") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - name: action
        data_type: varchar
        description: What to change. docs/causes.md gives each action.
      - name: savings_usd
        data_type: decimal(38,14)
        description: >-
          What the action would have saved in the period. Upper bounds overlap other rows: sum
          `sure_savings_usd`.
      - {name: is_upper_bound, data_type: boolean, description: '{{ doc("is_upper_bound") }}'}
      - name: sure_savings_usd
        data_type: decimal(38,14)
        description: >-
          `savings_usd`, or 0 for an upper bound. These rows never claim the same saving twice.
      - name: input_cost_usd
        data_type: decimal(38,14)
        description: The workload's input and storage dollars in the period.
      - name: period_start
        data_type: date
        description: The first day.
      - name: period_end
        data_type: date
        description: The last day.
      - name: summary
        data_type: varchar
        description: The action in a few words.
      - name: evidence
        data_type: varchar
        description: What the logs show.
      - name: remedy
        data_type: varchar
        description: What to change, for this agent or provider.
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
        description: >-
          Its row in fct_recommendations or fct_fixed_problems.
      - {name: action, data_type: varchar, description: '{{ doc("action") }}'}
      - name: savings_usd
        data_type: decimal(38,14)
        description: >-
          What the action would have saved. It is negative on a day when it would have cost more.
      - {name: is_upper_bound, data_type: boolean, description: '{{ doc("is_upper_bound") }}'}
      - name: sure_savings_usd
        data_type: decimal(38,14)
        description: >-
          `savings_usd`, or 0 for an upper bound.
      - name: input_cost_usd
        data_type: decimal(38,14)
        description: >-
          The workload's input and storage dollars. Each action repeats them.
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
        description: >-
          Its place after the rows of fct_recommendations.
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
        description: >-
          What it cost while it lasted.
      - name: saved_since_usd
        data_type: decimal(38,14)
        description: >-
          An estimate of what the later traffic would have lost at the same rate for each token.
      - {name: is_upper_bound, data_type: boolean, description: '{{ doc("is_upper_bound") }}'}
      - {name: period_start, data_type: date, description: '{{ doc("period_start") }}'}
      - {name: period_end, data_type: date, description: '{{ doc("period_end") }}'}
      - {name: summary, data_type: varchar, description: '{{ doc("summary") }}'}
      - {name: evidence, data_type: varchar, description: '{{ doc("evidence") }}'}
      - {name: remedy, data_type: varchar, description: '{{ doc("remedy") }}'}
      - {name: break_kind, data_type: varchar, description: '{{ doc("break_kind") }}'}
      - {name: break_at, data_type: varchar, description: '{{ doc("break_at") }}'}
      - {name: break_detail, data_type: varchar, description: '{{ doc("break_detail") }}'}
