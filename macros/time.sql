{# Providers' days begin at 00:00 UTC or, for DeepSeek, 16:00. Eight-hour spans add up to either. #}
{% macro span_ms() %}{{ return(8 * 3600 * 1000) }}{% endmacro %}
{% macro span_of(at_ms) %}{{ quotient(at_ms, span_ms()) }}{% endmacro %}

{% macro month_of(date) %}cast(date_trunc('month', {{ date }}) as date){% endmacro %}

{% macro timestamp_at(at_ms) -%}
    timestamp '{{ modules.datetime.datetime(1970, 1, 1) + modules.datetime.timedelta(milliseconds=at_ms) }}'
{%- endmacro %}

{# No rule looks further from a call than this. #}
{% macro horizon_ms() %}{{ cacheledger.threshold('horizon_seconds') }} * 1000{% endmacro %}

{% macro never_ms() %}9000000000000{% endmacro %}
