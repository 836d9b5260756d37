models:
  - name: int_cacheledger__bills
    description: >-
      Every charge that a biller has stated, on a bill or on a call, summed by day, labels, team and kind. A bill's
      rows stay apart, because each was rounded.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [row_id, label_set_id, usage_date, team]

  - name: int_cacheledger__plan_fees
    description: >-
      Each flat plan's monthly fee for each team and set of labels, shared by what their usage would have cost at list
      prices.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [source, usage_month, team, label_number]

  - name: int_cacheledger__billed_days
    description: >-
      Each provider's day and account that has a bill for usage, and whether that bill can be shared key by key.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [report_date, platform, account]

  - name: int_cacheledger__bill_pools
    description: >-
      Each pool of billed dollars that one set of weights shares out: a model's day, a day's searches, a whole day, a
      month's fees or a deployment's month. `pool` says which.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [pool_date, platform, account, api_key, pool, kind, team]

  - name: int_cacheledger__chargeable_usage
    description: >-
      Each part of the usage, with the day, account and key under which a bill would cover it. Fees are left out.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [origin, part_key]

  - name: int_cacheledger__pool_weights
    description: >-
      Each pool that a bill could have, and the weight in it of each team and set of labels.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [pool_date, platform, account, api_key, pool, team, label_number]

  - name: int_cacheledger__pool_shares
    description: >-
      Each pool of billed dollars, and the share of each team and set of labels. The shares add up to the pool exactly.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [pool_key, usage_team, label_number]

  - name: int_cacheledger__reconciled_sides
    description: >-
      Our dollars and the bills', for each provider's day, account, model, kind of token and currency, before they are
      brought to the same detail.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, platform, account, model, kind, names_model, currency, is_ours]

  - name: int_cacheledger__charge_labels
    description: >-
      Each set of labels and client version, with its dimensions and a number that stands for them while dollars are
      shared.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [label_set_id, version_key]

  - name: int_cacheledger__bill_leftovers
    description: >-
      What no call or usage report explains of each row of a bill, and whose that is. These are the parts of the usage
      that come from bills.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [part_key]

  - name: int_cacheledger__bill_parts
    description: >-
      Each row of a dollar bill, the part of it that stays with the row's own team, and the pool that takes the rest.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [row_id]

  - name: int_cacheledger__usage_worth
    description: >-
      Each part of the usage at list and contract prices, with the team that pays for it and on what basis.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [origin, part_key, team]

  - name: int_cacheledger__charges
    description: Every dollar that a team owes, one row for each share, leftover, estimate or fee. Rows may repeat.
    columns:
      - {name: team, data_tests: [not_null]}

  - name: int_cacheledger__current_charges
    description: >-
      Each month's charges by every dimension as they stand today, whether or not the month is closed.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_month, team, basis, provider, platform, model, source, account, workspace, api_key, user_name,
              project, agent, workload, client_version, service_tier, region]

  - name: int_cacheledger__adjustments
    description: >-
      For each closed month and every dimension, today's charges less those already made, placed in the first open month
      after it.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [corrects_month, team, provider, platform, model, source, account, workspace, api_key, user_name,
              project, agent, workload, client_version, service_tier, region]
