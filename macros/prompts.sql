{#
    The tokens in the first `offset` bytes of a call's prompt. Fingerprints know only sizes, so this interpolates
    between the places at which the provider's counts give the tokens.
#}
{% macro tokens_before(offset) -%}
    cast(floor(0.5 + case
        when {{ offset }} <= known_offset then cast(known_tokens as double) * ({{ offset }}) / known_offset
        else known_tokens
            + cast(prompt_tokens - known_tokens as double) * ({{ offset }} - known_offset)
            / greatest(prompt_size - known_offset, 1)
    end) as bigint)
{%- endmacro %}

{# The number at this place in an entry such as 12:340:5. #}
{% macro field_of(entry, place) %}cast(split_part({{ entry }}, ':', {{ place }}) as bigint){% endmacro %}
