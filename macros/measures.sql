{# The public token and dollar columns, from the counts and the cost parts. What a source hides is null. #}
{% macro usage_measures() %}
    {% set input = sum_known(['uncached_cost_usd', 'read_cost_usd', 'short_write_cost_usd', 'long_write_cost_usd']) %}
    {% set known = 'case when not (hides_reads or hides_writes) then %s end' %}
    {{ return({
        'uncached_input_tokens': 'uncached_tokens',
        'cache_read_tokens': 'case when not hides_reads then read_tokens end',
        'cache_write_tokens': 'case when not hides_writes then write_tokens end',
        'total_input_tokens': 'uncached_tokens + read_tokens + write_tokens',
        'output_tokens': 'output_tokens',
        'unpriced_tokens':
            "case when pricing = 'none' then uncached_tokens + read_tokens + write_tokens + output_tokens else 0 end",
        'input_cost_usd': input,
        'output_cost_usd': 'output_cost_usd',
        'tool_cost_usd': 'tool_cost_usd',
        'unitemised_cost_usd': 'unitemised_cost_usd',
        'cost_usd': sum_known([input, 'output_cost_usd', 'tool_cost_usd', 'unitemised_cost_usd']),
        'no_cache_input_cost_usd': known % (input ~ ' + read_savings_usd - write_premium_usd'),
        'read_savings_usd': known % 'read_savings_usd',
        'write_premium_usd': known % 'write_premium_usd',
        'net_savings_usd': known % 'read_savings_usd - write_premium_usd'
    }) }}
{% endmacro %}

{% macro ledger_measures() %}
    {% set measures = {'read_back_tokens': 'case when not hides_writes then read_back_tokens end'} %}
    {% for fate in ['wasted', 'open', 'unknown'] %}
        {% set short, long = fate ~ '_short_tokens', fate ~ '_long_tokens' %}
        {% do measures.update({
            fate ~ '_tokens': 'case when not hides_writes then ' ~ short ~ ' + ' ~ long ~ ' end',
            fate ~ '_usd': 'case when not hides_writes then ' ~ premium(short, long) ~ ' end'
        }) %}
    {% endfor %}
    {{ return(measures) }}
{% endmacro %}

{% macro ledger_counts() %}
    {{ return([
        'read_back_tokens', 'wasted_short_tokens', 'wasted_long_tokens', 'open_short_tokens', 'open_long_tokens',
        'unknown_short_tokens', 'unknown_long_tokens'
    ]) }}
{% endmacro %}
