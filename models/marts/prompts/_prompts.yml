models:
  - name: fct_prefix_breaks
    description: >-
      One row for each call that could not read from the cache because of how its prompt was built. Only calls whose
      requests were logged can appear.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [call_id]
    columns:
      - {name: request_id, data_type: varchar, description: '{{ doc("request_id") }}'}
      - {name: iteration, data_type: bigint, description: '{{ doc("iteration") }}'}
      - {name: started_at, data_type: timestamp, description: '{{ doc("started_at") }}'}
      - {name: conversation_id, data_type: varchar, description: '{{ doc("conversation_id") }}'}
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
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
      - {name: break_kind, data_type: varchar, description: '{{ doc("break_kind") }}'}
      - {name: break_at, data_type: varchar, description: '{{ doc("break_at") }}'}
      - {name: break_detail, data_type: varchar, description: '{{ doc("break_detail") }}'}
      - name: lost_tokens
        data_type: bigint
        description: >-
          Tokens that an earlier prompt shared and that this call could not read. They are estimated from sizes,
          unless the earlier call's counts give them.
      - name: lost_usd
        data_type: decimal(38,14)
        description: What the lost tokens cost beyond the price of reading them.
      - name: regainable_tokens
        data_type: bigint
        description: The lost tokens that the call would have read if only this break had been fixed.
      - name: obstacle
        data_type: varchar
        description: >-
          Why fixing this break alone would regain nothing. `pause`: the cache had expired anyway. `parallel`: a
          parallel call's write was not ready yet. `another_break`: the prompt has a second break. `no_entry`: nothing
          was cached at the end of the stable text. Null where some tokens can be regained.
      - name: compared_request_id
        data_type: varchar
        description: >-
          The earlier call whose prompt this one was compared with.
      - {name: call_id, data_type: bigint, description: '{{ doc("call_id") }}'}

  - name: fct_prompt_parts
    description: >-
      What each tool, system block and block of the opening messages cost to carry, by workload and day. Only calls
      whose requests were logged count.
    data_tests:
      - cacheledger.unique_key:
          arguments:
            key: [usage_date, team, platform, model, cost_basis, workload, part_kind, part_name]
    columns:
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: team, data_type: varchar, description: '{{ doc("team") }}'}
      - {name: provider, data_type: varchar, description: '{{ doc("provider") }}'}
      - {name: platform, data_type: varchar, description: '{{ doc("platform") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: cost_basis, data_type: varchar, description: '{{ doc("cost_basis") }}'}
      - {name: workload, data_type: varchar, description: '{{ doc("workload") }}'}
      - name: part_kind
        data_type: varchar
        description: >-
          `tool` for a tool's definition, `system` for a block of the system prompt, or `context` for a block of the
          messages before the model's first reply.
      - name: part_name
        data_type: varchar
        description: >-
          The tool's name, or the block's place in the request.
      - name: mcp_server
        data_type: varchar
        description: >-
          For a tool named `mcp__SERVER__TOOL`, its server.
      - name: request_count
        data_type: bigint
        description: The number of calls that carried the part.
      - name: tokens
        data_type: bigint
        description: The part's tokens in all those calls, estimated from its size.
      - name: cost_usd
        data_type: decimal(38,14)
        description: >-
          What those tokens cost as they were billed: read, written or uncached.
      - name: was_called
        data_type: boolean
        description: >-
          For a tool, whether the model called it that day. Null where the log cannot show it.
