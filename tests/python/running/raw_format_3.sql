-- A warehouse's raw tables in format 3: the simulated usage of format 2, and also a fingerprinted call with no price,
-- a cloud bill whose credit cancels its tokens, and a closed month. Never edit this file.
create schema raw;

create table raw.alert_settings ("hit_rate_drop" decimal(38,14), "waste_factor" decimal(38,14),
    "cost_factor" decimal(38,14), "bill_gap" decimal(38,14), "stale_after_days" bigint, "least_usd" decimal(38,14),
    "least_requests" bigint, "least_tokens" bigint);
insert into raw.alert_settings values ('0.15000000000000', '3.00000000000000', '2.00000000000000',
    '0.02000000000000', '3', '1.00000000000000', '30', '100000');

create table raw.billed_costs ("file_id" bigint, "load_id" bigint, "record_hash" bigint, "line" bigint,
    "model" varchar, "provider" varchar, "platform" varchar, "account" varchar, "workspace" varchar,
    "api_key" varchar, "user" varchar, "team" varchar, "project" varchar, "tags" varchar, "service_tier" varchar,
    "speed" varchar, "region" varchar, "period_start" timestamp, "period_end" timestamp, "own_date" date,
    "grouped_by" varchar, "context_band" varchar, "cost_type" varchar, "token_kind" varchar, "token_count" bigint,
    "amount" decimal(38,14), "list_amount" decimal(38,14), "currency" varchar, "sku" varchar,
    "billing_period" date, "is_replaced" boolean);
insert into raw.billed_costs values ('2', '1', '2879110128414970882', '2', 'Claude Sonnet 4.6', 'anthropic',
    'anthropic', null, 'Default', 'search', null, null, null, null, 'standard', null, 'global',
    '2026-11-25 00:00:00', '2026-11-26 00:00:00', '2026-11-25',
    'api_key_name,workspace_name,model,service_tier,context_band,region,speed,token_kind', 'base', 'tokens',
    'uncached_input', null, '12.34000000000000', '12.34000000000000', 'USD', null, null, 'false');
insert into raw.billed_costs values ('4', '4', '3642250978859339361', '2', 'claude-sonnet-4.6', null, 'bedrock',
    '012345678901', null, null, null, null, null, '{"env":"prod","resourceTags/env":"prod"}', null, null, 'global',
    '2026-11-02 10:00:00', '2026-11-02 11:00:00', null,
    'api_key_name,workspace_name,model,service_tier,region,token_kind', null, 'credit', null, null,
    '-1.50000000000000', null, 'USD', 'USE1-Claude4.6Sonnet-input-tokens-cross-region-global', '2026-11-01',
    'false');
insert into raw.billed_costs values ('4', '4', '3840552410599187467', '3', 'claude-sonnet-4.6', null, 'bedrock',
    '012345678901', null, null, null, null, null, null, null, null, 'global', '2026-11-02 10:00:00',
    '2026-11-02 11:00:00', null, 'api_key_name,workspace_name,model,service_tier,region,token_kind', null,
    'tokens', 'uncached_input', '500000', '1.50000000000000', null, 'USD',
    'USE1-Claude4.6Sonnet-input-tokens-cross-region-global', '2026-11-01', 'false');

create table raw.calls ("file_id" bigint, "load_id" bigint, "record_hash" bigint, "line" bigint, "model" varchar,
    "provider" varchar, "platform" varchar, "account" varchar, "workspace" varchar, "api_key" varchar,
    "user" varchar, "team" varchar, "project" varchar, "tags" varchar, "service_tier" varchar, "speed" varchar,
    "region" varchar, "input_tokens" bigint, "input_includes_reads" boolean, "input_includes_writes" boolean,
    "cache_read_tokens" bigint, "cache_write_tokens" bigint, "cache_write_long_tokens" bigint,
    "output_tokens" bigint, "extra_output_tokens" bigint, "audio_input_tokens" bigint, "audio_read_tokens" bigint,
    "web_search_count" bigint, "reported_cost_usd" decimal(38,14), "is_cost_billed" boolean, "is_charged" boolean,
    "is_subscription" boolean, "agent" varchar, "quirk" varchar, "request_id" varchar, "started_at" timestamp,
    "ended_at" timestamp, "iteration" bigint, "transport_id" varchar, "id_may_repeat" boolean, "copy_rank" bigint,
    "is_rollup" boolean, "conversation_id" varchar, "thread" varchar, "follows" varchar, "client_version" varchar,
    "effort" varchar, "diagnosis" varchar, "explicit_cache" varchar, "prompt_hash" bigint, "called_tools" varchar);
insert into raw.calls values ('1', '1', '2776579640475585457', '1', 'claude-opus-5-5', null, null, null, null,
    'search-1', null, null, null, null, null, 'standard', null, '0', 'false', 'false', '0', '10000', '0', '0', '0',
    '0', '0', '0', null, 'false', 'true', 'false', null, null, 'msg_0', '2026-12-07 09:00:00', null, '0', null,
    'false', '0', 'false', 'c', null, null, null, null, null, null, null, null);
insert into raw.calls values ('1', '1', '3072031319628795987', '2', 'claude-opus-5-5', null, null, null, null,
    'search-1', null, null, null, null, null, 'standard', null, '0', 'false', 'false', '10000', '2000', '0', '100',
    '0', '0', '0', '0', null, 'false', 'true', 'false', null, null, 'msg_1', '2026-12-07 09:01:00', null, '0',
    null, 'false', '0', 'false', 'c', null, null, null, null, null, null, null, null);
insert into raw.calls values ('1', '1', '3294020249131001014', '3', 'claude-opus-5-5', null, null, null, null,
    'other', null, null, null, null, null, 'standard', null, '1000', 'false', 'false', '0', '0', '0', '0', '0',
    '0', '0', '0', null, 'false', 'true', 'false', null, null, 'msg_2', '2026-12-08 09:00:00', null, '0', null,
    'false', '0', 'false', null, null, null, null, null, null, null, null, null);
insert into raw.calls values ('5', '4', '1714351468665181704', '1', 'house-model', null, null, null, null, 'other',
    null, null, null, null, null, 'standard', null, '700', 'false', 'false', '0', '0', '0', '0', '0', '0', '0',
    '0', null, 'false', 'true', 'false', null, null, 'msg_3', '2026-12-10 09:00:00', null, '0', null, 'false', '0',
    'false', null, null, null, null, null, null, null, '7044394475351638', 'find');

create table raw.closed_charges ("usage_month" date, "team" varchar, "basis" varchar, "corrects_month" date,
    "provider" varchar, "platform" varchar, "model" varchar, "source" varchar, "account" varchar,
    "workspace" varchar, "api_key" varchar, "user_name" varchar, "project" varchar, "agent" varchar,
    "workload" varchar, "client_version" varchar, "service_tier" varchar, "region" varchar, "tags" varchar,
    "list_cost_usd" decimal(38,14), "contract_cost_usd" decimal(38,14), "discount_usd" decimal(38,14),
    "usage_usd" decimal(38,14), "fees_usd" decimal(38,14), "credits_usd" decimal(38,14),
    "charge_usd" decimal(38,14), "unpriced_tokens" bigint);
insert into raw.closed_charges values ('2026-11-01', 'unassigned', 'billed', null, 'anthropic', 'anthropic',
    'claude-sonnet-4-6', 'anthropic_console_cost', '', 'Default', 'search', null, null, null, 'search', null,
    'standard', 'global', null, '12.34000000000000', '12.34000000000000', '0.00000000000000', '12.34000000000000',
    '0.00000000000000', '0.00000000000000', '12.34000000000000', '0');
insert into raw.closed_charges values ('2026-11-01', 'unassigned', 'estimate', null, 'anthropic', 'anthropic',
    'claude-sonnet-4-6', 'anthropic_console_usage', '', 'Default', 'search', null, null, null, 'search', null,
    'standard', 'global', null, '17.71200000000000', '17.71200000000000', '0.00000000000000', '17.71200000000000',
    '0.00000000000000', '0.00000000000000', '17.71200000000000', '0');
insert into raw.closed_charges values ('2026-11-01', 'unassigned', 'billed', null, 'anthropic', 'bedrock',
    'claude-sonnet-4-6', 'aws_cur', '012345678901', null, null, null, null, null, 'aws_cur', null, 'standard',
    'global', null, '1.50000000000000', '1.50000000000000', '0.00000000000000', '1.50000000000000',
    '0.00000000000000', '-1.50000000000000', '0.00000000000000', '0');

create table raw.closed_months ("usage_month" date, "closed_at" timestamp);
insert into raw.closed_months values ('2026-11-01', '2027-01-02 18:09:56.441971');

create table raw.explicit_caches ("file_id" bigint, "load_id" bigint, "record_hash" bigint, "line" bigint,
    "model" varchar, "provider" varchar, "platform" varchar, "account" varchar, "workspace" varchar,
    "api_key" varchar, "user" varchar, "team" varchar, "project" varchar, "tags" varchar, "name" varchar,
    "token_count" bigint, "created_at" timestamp, "updated_at" timestamp, "expires_at" timestamp,
    "deleted_at" timestamp);

create table raw.files ("file_id" bigint, "source" varchar, "path" varchar, "format" varchar, "problem" varchar,
    "is_failure" boolean, "reader_version" varchar, "size" bigint, "modified_ns" bigint, "path_team" varchar,
    "path_user" varchar, "path_account" varchar, "load_id" bigint, "content_digest" varchar,
    "complete_bytes" bigint, "complete_lines" bigint, "head_digest" varchar, "written_ns" bigint,
    "is_superseded" boolean, "copy_of" bigint, "left_out_lines" bigint);
insert into raw.files values ('1', 'call_log', '/srv/exports/app.jsonl', 'call_log', null, 'false',
    'call_log.2+7f32c7b2290ae500', '1186', '1798878165620363198', null, null, null, '1', 'e4f46683801aa086',
    '1186', '4', null, '1798878165620363198', 'false', null, '0');
insert into raw.files values ('2', 'anthropic_console_cost', '/srv/exports/bill.csv', 'anthropic_console_cost',
    null, 'false', 'anthropic_console_cost.1+7f32c7b2290ae500', '232', '1798878165620514325', null, null, null,
    '1', '77334025d7f5b76d', '0', '0', null, '1798878165620514325', 'false', null, '0');
insert into raw.files values ('3', 'anthropic_console_usage', '/srv/exports/usage.csv', 'anthropic_console_usage',
    null, 'false', 'anthropic_console_usage.1+7f32c7b2290ae500', '355', '1798878165620460374', null, null, null,
    '1', 'ed0d355d80315a93', '0', '0', null, '1798878165620460374', 'false', null, '0');
insert into raw.files values ('4', 'aws_cur', '/srv/exports/cur.csv', 'aws_cur', null, 'false',
    'aws_cur.2018781103+d554dd719d4dcee8', '1030', '1798913365146721242', null, null, null, '4',
    '57d323823b46e215f50dbcf2f5eefa24', '0', '0', '35ccf1b84eb64755', '1798913365146721242', 'false', null, '1');
insert into raw.files values ('5', 'call_log', '/srv/exports/prompts.jsonl', 'call_log', null, 'false',
    'call_log.5+d554dd719d4dcee8', '3395', '1798913365146402494', null, null, null, '4',
    'cc82b3615b31f6e145782b2d673207dd', '3395', '1', '80ade0936ff5b271', '1798913365146402494', 'false', null, '0');

create table raw.loads ("load_id" bigint, "loaded_at" timestamp, "changed_from" timestamp);
insert into raw.loads values ('1', '2027-01-02 08:22:45.91769', '2026-12-07 09:00:00');
insert into raw.loads values ('2', '2027-01-02 14:15:25.582456', '2000-01-01 00:00:00');
insert into raw.loads values ('3', '2027-01-02 18:09:27.335623', '2000-01-01 00:00:00');
insert into raw.loads values ('4', '2027-01-02 18:09:29.747613', '2026-12-08 09:00:00');
insert into raw.loads values ('5', '2027-01-02 18:09:56.452245', null);

create table raw.names ("file_id" bigint, "load_id" bigint, "record_hash" bigint, "line" bigint, "kind" varchar,
    "id" varchar, "name" varchar);

create table raw.prompt_blocks ("file_id" bigint, "load_id" bigint, "record_hash" bigint, "line" bigint,
    "section_hash" bigint, "position" bigint, "path" varchar, "index_in_path" bigint, "tool_name" varchar,
    "start_offset" bigint, "size" bigint, "exact_hash" bigint, "sorted_hash" bigint, "masked_hash" bigint,
    "volatile_values" varchar);
insert into raw.prompt_blocks values ('5', '4', '6744248254233206', '1', '6744248254233206', '0', 'tools[0]', '0',
    'find', '0', '16', '3222822418055068', '3222822418055068', '3222822418055068', '');
insert into raw.prompt_blocks values ('5', '4', '5807737048093599', '1', '5807737048093599', '0', 'system[0]', '0',
    null, '0', '2400', '1847448067036835', '1847448067036835', '1847448067036835', '');
insert into raw.prompt_blocks values ('5', '4', '8835231787516641', '1', '8835231787516641', '0', 'messages[0]',
    '0', null, '0', '80', '2183707454729773', '2183707454729773', '2183707454729773', '');

create table raw.prompt_texts ("file_id" bigint, "load_id" bigint, "record_hash" bigint, "line" bigint,
    "masked_hash" bigint, "pieces" varchar);
insert into raw.prompt_texts values ('5', '4', '1847448067036835', '1', '1847448067036835',
    '129775207636:0:273:1:4 748439721515:273:462:5:11 98790667694:735:407:12:17 914337683764:1142:840:18:29 644905821628:1982:418:30:36');

create table raw.prompt_turns ("file_id" bigint, "load_id" bigint, "record_hash" bigint, "line" bigint,
    "turn_hash" bigint, "parent_hash" bigint, "position" bigint, "path" varchar, "is_reply" boolean, "size" bigint,
    "end_offset" bigint, "sorted_hash" bigint, "masked_hash" bigint, "pair_hash" bigint, "seen_at" timestamp,
    "last_turn_hash" bigint);
insert into raw.prompt_turns values ('5', '4', '4854104509324532', '1', '4854104509324532', '1680331562453417',
    '0', 'messages[1]', 'true', '80', '80', '6807088624338326', '6807088624338326', '8067780664439329',
    '2026-12-10 09:00:00', '1178526076696816');
insert into raw.prompt_turns values ('5', '4', '1178526076696816', '1', '1178526076696816', '4854104509324532',
    '1', 'messages[2]', 'false', '80', '160', '4129034197698337', '4129034197698337', '2168082012022343',
    '2026-12-10 09:00:00', '1178526076696816');

create table raw.prompts ("file_id" bigint, "load_id" bigint, "record_hash" bigint, "line" bigint,
    "prompt_hash" bigint, "key_id" varchar, "tools_hash" bigint, "system_hash" bigint, "settings_hash" bigint,
    "opening_hash" bigint, "last_turn_hash" bigint, "tools_end" bigint, "system_end" bigint, "opening_end" bigint,
    "size" bigint, "block_count" bigint, "last_path" varchar, "breakpoints" varchar, "is_long_lived" boolean,
    "is_explicit_only" boolean, "loose_head_hash" bigint, "middle_hash" bigint, "lead_hash" bigint);
insert into raw.prompts values ('5', '4', '7044394475351638', '1', '7044394475351638', 'c63cec25',
    '6744248254233206', '5807737048093599', '6306079645403656', '8835231787516641', '1178526076696816', '16',
    '2416', '2496', '2656', '5', 'messages[2]', '2416:2 2656:5', 'false', 'false', '3472017250941152',
    '98790667694', '2183707454729773');

create table raw.rejected_records ("file_id" bigint, "load_id" bigint, "record_hash" bigint, "line" bigint,
    "reason" varchar);
insert into raw.rejected_records values ('1', '1', '4606895026559866564', '4',
    'the response has no usage. Log the provider''s body untouched (docs/call-log.md)');

create table raw.replaced_bills ("file_id" bigint, "load_id" bigint, "first_date" date, "last_date" date,
    "currency" varchar, "earlier_amount" decimal(38,14), "later_amount" decimal(38,14));

create table raw.runs ("command" varchar, "started_at" timestamp, "ended_at" timestamp, "status" varchar,
    "message" varchar);
insert into raw.runs values ('run', '2027-01-02 08:22:45.821986', '2027-01-02 08:22:51.651747', 'failed', null);
insert into raw.runs values ('run', '2027-01-02 18:09:26.53169', '2027-01-02 18:09:43.377434', 'succeeded', null);
insert into raw.runs values ('close', '2027-01-02 18:09:45.527465', '2027-01-02 18:10:08.605105', 'succeeded',
    null);

create table raw.session_costs ("file_id" bigint, "load_id" bigint, "record_hash" bigint, "line" bigint,
    "session_id" varchar, "stated_at" timestamp, "reported_cost_usd" decimal(38,14));

create table raw.settings ("time_zone" varchar);
insert into raw.settings values ('UTC');

create table raw.source_links ("source" varchar, "setting" varchar, "value" varchar);

create table raw.sources ("source" varchar, "provider" varchar, "platform" varchar, "account" varchar,
    "team" varchar, "region" varchar, "monthly_fee_usd" decimal(38,14), "subscribed_users" bigint,
    "subscribed_from" date, "subscribed_to" date);

create table raw.state ("key" varchar, "value" varchar);
insert into raw.state values ('settings.settings', '7eedd8a2dd2716fe');
insert into raw.state values ('settings.alert_settings', '18238c55977aa224');
insert into raw.state values ('settings.sources', '4f53cda18c2baa0c');
insert into raw.state values ('settings.team_rules', '4bba0477ceedbad4');
insert into raw.state values ('settings.user_prices', '4f53cda18c2baa0c');
insert into raw.state values ('settings.user_aliases', '4f53cda18c2baa0c');
insert into raw.state values ('settings.rule_tags', 'fcbcf165908dd18a');
insert into raw.state values ('upgraded_in_load', '3');
insert into raw.state values ('format_version', '3');
insert into raw.state values ('settings.digest', '0b0d53520918eba1');
insert into raw.state values ('settings.changed_at', '2027-01-02T18:09:27.948330+00:00');
insert into raw.state values ('settings_read', '655ee720495bc6cf');
insert into raw.state values ('owners', '4f53cda18c2baa0c');
insert into raw.state values ('folder', '/srv/warehouse');
insert into raw.state values ('project', 'b6861dc4ef04b16e');
insert into raw.state values ('published', '068d03b9393e5eef');

create table raw.team_rules ("line" bigint, "field" varchar, "tag" varchar, "regex" varchar, "literal" varchar,
    "team" varchar, "valid_from" date, "valid_to" date);
insert into raw.team_rules values ('2', 'api_key', null, '(?is)^search-.*$', 'search-', 'search', null, null);

create table raw.usage_buckets ("file_id" bigint, "load_id" bigint, "record_hash" bigint, "line" bigint,
    "model" varchar, "provider" varchar, "platform" varchar, "account" varchar, "workspace" varchar,
    "api_key" varchar, "user" varchar, "team" varchar, "project" varchar, "tags" varchar, "service_tier" varchar,
    "speed" varchar, "region" varchar, "input_tokens" bigint, "input_includes_reads" boolean,
    "input_includes_writes" boolean, "cache_read_tokens" bigint, "cache_write_tokens" bigint,
    "cache_write_long_tokens" bigint, "output_tokens" bigint, "extra_output_tokens" bigint,
    "audio_input_tokens" bigint, "audio_read_tokens" bigint, "web_search_count" bigint,
    "reported_cost_usd" decimal(38,14), "is_cost_billed" boolean, "is_charged" boolean, "is_subscription" boolean,
    "agent" varchar, "quirk" varchar, "period_start" timestamp, "period_end" timestamp, "own_date" date,
    "grouped_by" varchar, "context_band" varchar, "request_count" bigint);
insert into raw.usage_buckets values ('3', '1', '291875280092845143', '2', 'claude-sonnet-4-6', 'anthropic',
    'anthropic', null, 'Default', 'search', null, null, null, null, 'standard', null, 'global', '1200', 'false',
    'false', '9000000', '4000000', '0', '560', '0', '0', '0', '0', null, 'false', 'true', 'false', null, null,
    '2026-11-20 00:00:00', '2026-11-21 00:00:00', '2026-11-20',
    'api_key_name,workspace_name,model,service_tier,context_band,region,speed', 'base', null);

create table raw.user_aliases ("line" bigint, "alias" varchar, "model" varchar, "platform" varchar);

create table raw.user_prices ("line" bigint, "platform" varchar, "provider" varchar, "model" varchar,
    "service_tier" varchar, "region" varchar, "is_peak" boolean, "context_band" varchar, "valid_from" timestamp,
    "valid_to" timestamp, "discount_percent" decimal(38,14), "input_rate" decimal(38,14),
    "read_rate" decimal(38,14), "write_rate" decimal(38,14), "long_write_rate" decimal(38,14),
    "output_rate" decimal(38,14), "audio_input_rate" decimal(38,14), "audio_read_rate" decimal(38,14),
    "storage_rate" decimal(38,14), "search_rate" decimal(38,14));
