{% macro token_rates() %}
    {{ return([
        'input_rate', 'read_rate', 'write_rate', 'long_write_rate', 'output_rate', 'audio_input_rate', 'audio_read_rate'
    ]) }}
{% endmacro %}


{# Charges that no tier or region changes. #}
{% macro fee_rates() %}
    {{ return(['storage_rate', 'search_rate']) }}
{% endmacro %}


{# Those that a call can use. #}
{% macro rate_columns() %}{{ return(cacheledger.token_rates() + ['search_rate']) }}{% endmacro %}


{# Open ends are values, so that a lookup needs no null checks. #}
{% macro first_instant() %}timestamp '1970-01-01 00:00:00'{% endmacro %}
{% macro last_instant() %}timestamp '9999-12-31 00:00:00'{% endmacro %}
{% macro longest_prompt() %}9000000000000000000{% endmacro %}
