models:
  - name: fct_chargeback
    description: >-
      What each team owes for each month and platform. An open month's `billed` rows add up to its bills. A closed
      month's rows never change, and `adjustment` rows in a later month make up the difference.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_month, team, platform, basis, corrects_month]
    columns:
      - &usage_month {name: usage_month, data_type: date, description: '{{ doc("usage_month") }}'}
      - &team
        name: team
        data_type: varchar
        description: >-
          The team that is charged. `unassigned` is usage that has no team. `unallocated` is billed dollars with no
          team, and no usage to share them by.
      - &platform {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - &basis
        name: basis
        data_type: varchar
        description: >-
          The kind of charge. `billed` is a share of a bill. `estimate` is usage that no loaded bill covers, at our
          rates. `subscription` is a share of a flat plan's fee. `adjustment` is a later change to a closed month.
      - &usage_usd
        name: usage_usd
        data_type: decimal(38,14)
        description: >-
          The charge for usage. Each model's bill for a day is shared among teams by what their usage cost, key by key
          where the bill and the usage both name keys.
      - &fees_usd
        name: fees_usd
        data_type: decimal(38,14)
        description: >-
          The share of fees. A fee goes to the team that the bill names, or else is shared by the month's usage.
          Reserved capacity is shared among the teams that used it.
      - &credits_usd
        name: credits_usd
        data_type: decimal(38,14)
        description: >-
          The share of credits, as a negative amount. A credit for one model goes to those who paid for that usage.
          Others are shared like fees.
      - &charge_usd
        name: charge_usd
        data_type: decimal(38,14)
        description: >-
          What the team owes: `usage_usd` plus `fees_usd` plus `credits_usd`.
      - &unpriced_tokens {name: unpriced_tokens, data_type: bigint, description: '{{ doc("unpriced_tokens") }}'}
      - &list_cost_usd
        name: list_cost_usd
        data_type: decimal(38,14)
        description: What the usage costs at list prices. It leaves out usage that has no list price.
      - &contract_cost_usd
        name: contract_cost_usd
        data_type: decimal(38,14)
        description: >-
          What the usage costs at the rates in prices.csv, or at list prices where that has none. A bill that gives no
          tokens counts at its own dollars.
      - &discount_usd
        name: discount_usd
        data_type: decimal(38,14)
        description: >-
          `list_cost_usd` minus `usage_usd`, for usage that is paid by the token and has a list price. It does not
          include credits.
      - &corrects_month
        name: corrects_month
        data_type: date
        description: The first day of the closed month that an adjustment corrects. Null on other rows.
      - &is_closed
        name: is_closed
        data_type: boolean
        description: Whether `cacheledger close` has fixed the month.

  - name: fct_chargeback_lines
    description: >-
      The same charges by every dimension of fct_usage. Shared dollars take the dimensions of the usage that they were
      shared by, and `account` is the one that pays.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_month, team, basis, corrects_month, provider, platform, model, source, account, workspace,
              api_key, user_name, project, agent, workload, client_version, service_tier, region, tags]
    columns:
      - *usage_month
      - *team
      - *basis
      - *corrects_month
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - *platform
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: account, data_type: varchar, description: '{{ doc("account") }}'}
      - {name: workspace, data_type: varchar, description: '{{ doc("workspace") }}'}
      - {name: api_key, data_type: varchar, description: '{{ doc("api_key") }}'}
      - {name: user_name, data_type: varchar, description: '{{ doc("user_name") }}'}
      - {name: project, data_type: varchar, description: '{{ doc("project") }}'}
      - {name: agent, data_type: varchar, description: '{{ doc("agent") }}'}
      - {name: workload, data_type: varchar, description: '{{ doc("workload") }}'}
      - {name: client_version, data_type: varchar, description: '{{ doc("client_version") }}'}
      - {name: service_tier, data_type: varchar, description: '{{ doc("service_tier") }}'}
      - {name: region, data_type: varchar, description: '{{ doc("region") }}'}
      - name: tags
        data_type: varchar
        description: The tags that `cacheledger close` stored, as a JSON object. Null in an open month.
      - *list_cost_usd
      - *contract_cost_usd
      - *discount_usd
      - *usage_usd
      - *fees_usd
      - *credits_usd
      - *charge_usd
      - *unpriced_tokens
      - *is_closed

  - name: fct_reconciliation
    description: >-
      The cost that cacheledger computes, beside the cost on the bill, for each day, account, model and kind of token.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, platform, account, model, token_kind, currency]
    columns:
      - name: usage_date
        data_type: date
        description: The provider's billing day.
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: account, data_type: varchar, description: '{{ doc("account") }}'}
      - name: model
        data_type: varchar
        description: The model's name in the price list, or `all` where the bill names no model.
      - name: token_kind
        data_type: varchar
        description: >-
          What was billed: a kind of token, or `web_search`, `fee`, `capacity` (reserved capacity) or `credit`. It is
          `all` where one side gives no split.
      - name: computed_usd
        data_type: decimal(38,14)
        description: >-
          What the usage reports, and the calls that the bill covers, cost at our rates. Null where only the bill
          gives dollars.
      - name: billed_usd
        data_type: decimal(38,14)
        description: What the bill charged. Null where no bill in dollars covers the day.
      - name: difference_usd
        data_type: decimal(38,14)
        description: >-
          `computed_usd` minus `billed_usd`.
      - name: status
        data_type: varchar
        description: >-
          `matches`: the two agree within the bill's rounding. `differs`: they do not. `bill_only`: no usage was
          loaded for this line. `no_bill`: no bill covers this usage. `unpriced`: the usage has no rate.
          `other_currency`: the bill is not in dollars.
      - name: billed_amount
        data_type: decimal(38,14)
        description: The bill's figure, in its own currency.
      - name: currency
        data_type: varchar
        description: The bill's currency.
      - {name: unpriced_tokens, data_type: bigint, description: '{{ doc("unpriced_tokens") }}'}

  - name: fct_subscriptions
    description: >-
      One row for each month of each flat plan, with its fees beside what the same usage would have cost by the token.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_month, source]
    columns:
      - {name: usage_month, data_type: date, description: '{{ doc("usage_month") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - name: user_count
        data_type: bigint
        description: The number of users who pay the fee. It comes from the settings, or else from the month's logs.
      - name: active_days
        data_type: bigint
        description: Days with usage. A month with few may be only partly loaded.
      - name: fee_usd
        data_type: decimal(38,14)
        description: The whole month's fee for all users.
      - name: list_cost_usd
        data_type: decimal(38,14)
        description: What the usage would have cost per token.
      - {name: unpriced_tokens, data_type: bigint, description: '{{ doc("unpriced_tokens") }}'}
      - name: plan_savings_usd
        data_type: decimal(38,14)
        description: >-
          `list_cost_usd` minus `fee_usd`. It is positive where the plan was cheaper.
      - name: cheaper
        data_type: varchar
        description: >-
          Which way of paying was cheaper, `plan` or `per_token`. Null where usage with no price could change the
          answer.
