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
          `unassigned` for usage with no team; `unallocated` for billed dollars with no team or model behind them.
      - &platform {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - &basis
        name: basis
        data_type: varchar
        description: >-
          `billed`, `estimate` (no bill covers the usage), `subscription` (a flat plan's fee) or `adjustment` (a
          later change to a closed month).
      - &usage_usd
        name: usage_usd
        data_type: decimal(38,14)
        description: >-
          Each model's billed day, by key where both sides have keys, shared by what each team's usage cost.
      - &fees_usd
        name: fees_usd
        data_type: decimal(38,14)
        description: >-
          Fees, shared by the month's usage unless the bill names the team. Capacity is shared by its users.
      - &credits_usd
        name: credits_usd
        data_type: decimal(38,14)
        description: >-
          Credits, negative. One for a model follows that usage, and others are shared as fees are.
      - &charge_usd
        name: charge_usd
        data_type: decimal(38,14)
        description: >-
          Usage, fees and credits.
      - &unpriced_tokens {name: unpriced_tokens, data_type: bigint, description: '{{ doc("unpriced_tokens") }}'}
      - &list_cost_usd
        name: list_cost_usd
        data_type: decimal(38,14)
        description: >-
          The usage at list prices. It leaves out usage that has no list price.
      - &contract_cost_usd
        name: contract_cost_usd
        data_type: decimal(38,14)
        description: >-
          The usage at the rates of prices.csv, else at list prices. A bill that gives no tokens counts as billed.
      - &discount_usd
        name: discount_usd
        data_type: decimal(38,14)
        description: >-
          List cost less `usage_usd`, for usage that is paid by the token and has a list price. Credits come on top.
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
    description: Our dollars beside the bill's, for each day, account, model and kind of token.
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
        description: The canonical name, or `all` where the bill names none.
      - name: token_kind
        data_type: varchar
        description: A kind of token, `web_search`, `fee`, `capacity` or `credit`; `all` where the bill gives no split.
      - name: computed_usd
        data_type: decimal(38,14)
        description: >-
          Reported usage, and calls that the bill covers, at our rates. Null where only the bill gives dollars.
      - name: billed_usd
        data_type: decimal(38,14)
        description: Null where no dollar bill covers the day.
      - name: difference_usd
        data_type: decimal(38,14)
        description: Computed less billed.
      - name: status
        data_type: varchar
        description: >-
          `matches` (within the bill's rounding), `differs`, `bill_only`, `no_bill`, `unpriced` or
          `other_currency`.
      - name: billed_amount
        data_type: decimal(38,14)
        description: The bill's figure, in its own currency.
      - name: currency
        data_type: varchar
        description: The bill's currency.
      - {name: unpriced_tokens, data_type: bigint, description: '{{ doc("unpriced_tokens") }}'}

  - name: fct_subscriptions
    description: Each flat plan's month beside per-token billing.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_month, source]
    columns:
      - {name: usage_month, data_type: date, description: '{{ doc("usage_month") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - name: user_count
        data_type: bigint
        description: The configured users, or those seen.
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
        description: List cost less fee.
      - name: cheaper
        data_type: varchar
        description: >-
          `plan` or `per_token`. Null where unpriced usage could tip it.
