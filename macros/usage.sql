{# What tells sums of calls apart, beside their time and size. #}
{% macro total_keys() %}
    {{ return([
        'usage_date', 'context_id', 'team', 'cost_basis', 'pricing', 'rate_id', 'waste_reason', 'miss_cause',
        'is_miss_a_bound'
    ]) }}
{% endmacro %}

{% macro total_counts() %}
    {{ return(
        counts() + ledger_counts() + prefix_columns('rebuilt') + prefix_columns('baseline') + prefix_columns('trimmed')
        + ['missed_tokens', 'short_ttl_reads', 'long_ttl_reads', 'keep_alive_reads', 'ping_tokens']
    ) }}
{% endmacro %}

{# The columns of int_usage, in order. Those that `given` lacks are null. #}
{% macro usage_row(given) -%}
    {%- set columns = {
        'usage_date': 'date', 'report_date': 'date', 'team': 'varchar', 'provider': 'varchar', 'platform': 'varchar',
        'model': 'varchar', 'cost_basis': 'varchar', 'origin': 'varchar', 'report_account': 'varchar',
        'is_estimate': 'boolean', 'has_unpriced_fee': 'boolean', 'waste_reason': 'varchar', 'miss_cause': 'varchar',
        'is_miss_a_bound': 'boolean', 'request_count': 'bigint', 'conversation_call_count': 'bigint'
    } -%}
    {%- for name in (usage_measures() | list) + (ledger_measures() | list) + [
        'uncached_cost_usd', 'read_cost_usd', 'short_write_cost_usd', 'long_write_cost_usd', 'storage_cost_usd',
        'idle_storage_usd', 'billed_usd', 'missed_tokens', 'rebuild_cost_usd', 'padding_cost_usd', 'short_ttl_cost_usd',
        'long_ttl_cost_usd', 'keep_alive_cost_usd', 'baseline_tokens', 'trim_savings_usd', 'cacheable_savings_usd'
    ] -%}
        {%- do columns.update({name: 'bigint' if name.endswith('_tokens') else 'decimal(38, 14)'}) -%}
    {%- endfor -%}
    {%- for name in given if name not in columns -%}
        {{ exceptions.raise_compiler_error('No usage column ' ~ name) }}
    {%- endfor -%}
    context_id,
    {% for name, type in columns.items() -%}
        cast({{ given.get(name, 'null') }} as {{ type }}) as {{ name }}{{ ',\n' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{# Columns that are already there under the right names. #}
{% macro as_is(names) %}{{ return(dict(zip(names, names))) }}{% endmacro %}

{% macro priced_usage_row(given) -%}
    {%- set columns = as_is([
        'usage_date', 'report_date', 'team', 'provider', 'platform', 'model', 'cost_basis', 'origin', 'report_account',
        'is_estimate', 'request_count', 'uncached_cost_usd', 'read_cost_usd', 'short_write_cost_usd',
        'long_write_cost_usd'
    ]) -%}
    {%- do columns.update(
        usage_measures(),
        storage_cost_usd="case when pricing != 'none' then 0 end",
        has_unpriced_fee="pricing = 'rates' and tool_cost_usd is null"
    ) -%}
    {%- do columns.update(ledger_measures(), **given) -%}
    {{ usage_row(columns) }}
{%- endmacro %}
