unit_tests:
  - name: a_pool_is_shared_by_weight_to_the_last_digit_and_is_unallocated_without_any
    model: int_cacheledger__pool_shares
    given:
      - input: ref('int_cacheledger__bill_pools')
        format: csv
        rows: |
          pool_date,platform,account,api_key,pool,kind,team,amount
          2026-12-01,anthropic,ours,shop,opus,usage,unassigned,100
          2026-12-01,anthropic,ours,shop,searches,usage,unassigned,7
          2026-12-01,anthropic,ours,batch,opus,usage,data,5
      - input: ref('int_cacheledger__pool_weights')
        format: csv
        rows: |
          pool_date,platform,account,api_key,pool,team,weight
          2026-12-01,anthropic,ours,shop,opus,blue,1
          2026-12-01,anthropic,ours,shop,opus,red,2
          2026-12-01,anthropic,ours,shop,searches,red,0
          2026-12-01,anthropic,ours,batch,opus,unassigned,3
    expect:
      format: csv
      rows: |
        team,amount
        blue,33.333333
        red,66.666667
        unallocated,7
        data,5

  - name: usage_with_no_rate_is_weighed_in_tokens
    model: int_cacheledger__pool_weights
    given:
      - input: ref('int_cacheledger__chargeable_usage')
        format: csv
        rows: |
          origin,report_date,model,team,unpriced_tokens,is_day_billed,is_unexplained
          calls,2026-12-01,new-model,blue,900,true,false
          calls,2026-12-01,new-model,red,900,false,false
      - input: ref('int_cacheledger__capacity_users')
        rows: []
    expect:
      format: csv
      rows: |
        pool,team,weight
        new-model,blue,900
        searches,blue,900
        day,blue,900
        month,blue,900

  - name: capacity_is_weighed_by_the_months_use_of_that_deployment
    model: int_cacheledger__pool_weights
    given:
      - input: ref('int_cacheledger__chargeable_usage')
        format: csv
        rows: |
          label_set_id,usage_date,report_date,team,cost_usd,tokens,unpriced_tokens,is_day_billed
          1,2026-12-01,2026-12-01,blue,50,10,0,false
          1,2026-12-02,2026-12-02,blue,3,10,0,false
          1,2026-12-20,2026-12-20,red,1,10,0,false
          2,2026-12-02,2026-12-02,blue,3,10,0,false
          3,2026-12-02,2026-12-02,red,,30,30,false
          4,2026-12-02,2026-12-02,green,9,10,0,false
      - input: ref('int_cacheledger__capacity_users')
        format: csv
        rows: |
          label_set_id,deployment,first_date,last_date
          1,priced,2026-12-02,2026-12-31
          2,mixed,2026-12-01,2026-12-31
          3,mixed,2026-12-01,2026-12-31
    expect:
      format: csv
      rows: |
        pool_date,pool,team,weight
        2026-12-01,capacity priced,blue,3
        2026-12-01,capacity priced,red,1
        2026-12-01,capacity mixed,blue,10
        2026-12-01,capacity mixed,red,30

  - name: a_row_keeps_what_calls_leave_of_it_and_its_discount_follows
    model: int_cacheledger__bill_parts
    given:
      - input: ref('int_cacheledger__bills')
        format: csv
        rows: |
          row_id,label_set_id,team,model,names_model,kind,is_overhead,amount,currency,is_for_call
          1,1,blue,opus,true,output,false,100,USD,false
          2,1,blue,opus,true,credit,true,-20,USD,false
          3,1,blue,unknown,false,fee,true,5,USD,false
          4,1,unassigned,unknown,false,fee,true,6,USD,false
          5,1,blue,unknown,false,capacity,true,7,USD,false
          6,1,blue,opus,true,output,false,8,EUR,false
      - input: ref('int_cacheledger__bill_leftovers')
        rows:
          - {row_id: 1, is_overhead: false, amount: 25}
          - {row_id: 2, is_overhead: true, amount: -20}
      - input: ref('int_cacheledger__charge_labels')
        rows:
          - {label_set_id: 1, version_key: "", workspace: chat}
    expect:
      format: csv
      rows: |
        row_id,kind,pool,own_amount
        1,usage,opus,25
        2,credit,opus,-5
        3,fee,month,5
        4,fee,month,0
        5,fee,capacity chat,0

  - name: an_adjustment_is_net_of_earlier_ones_and_goes_in_the_first_open_month
    model: int_cacheledger__adjustments
    given:
      - input: ref('stg_cacheledger__closed_months')
        rows: [{usage_month: 2026-08-01}, {usage_month: 2026-10-01}, {usage_month: 2026-11-01}]
      - input: ref('stg_cacheledger__closed_charges')
        format: csv
        rows: |
          usage_month,corrects_month,team,basis,usage_usd,charge_usd
          2026-08-01,,gone,billed,9,9
          2026-10-01,,blue,billed,100,100
          2026-11-01,2026-10-01,blue,adjustment,10,10
          2026-11-01,,blue,estimate,50,50
      - input: ref('int_cacheledger__current_charges')
        format: csv
        rows: |
          usage_month,team,basis,usage_usd,charge_usd
          2026-09-01,blue,billed,1,1
          2026-10-01,blue,billed,113,113
          2026-11-01,blue,billed,50,50
          2026-11-01,late,billed,4,4
    expect:
      format: csv
      rows: |
        usage_month,corrects_month,team,charge_usd
        2026-09-01,2026-08-01,gone,-9
        2026-12-01,2026-10-01,blue,3
        2026-12-01,2026-11-01,late,4
