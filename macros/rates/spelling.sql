{# Names are equal when they differ only in case and punctuation: Claude Opus 4.8 is claude-opus-4-8. #}
{% macro spelling_key(name) -%}
    translate(lower(trim({{ name }})), ' ._:@', '-----')
{%- endmacro %}


{# Where nothing matches, DuckDB extracts '' and Trino null. #}
{% macro spelling_part(name, pattern, group=0) -%}
    nullif(regexp_extract({{ name }}, '{{ pattern }}', {{ group }}), '')
{%- endmacro %}


{% macro spelling_has(name, pattern) -%}
    {{ cacheledger.spelling_part(name, pattern) }} is not null
{%- endmacro %}


{# A name without what a bill, a gateway or a resource path puts around it. #}
{% macro unwrapped_spelling(name) -%}
    trim(regexp_replace(
        regexp_replace(lower(trim({{ name }})), '(,| usage\b| *\[\d+[km]\]| \(\d+[km] context\)).*$', ''),
        '^.*[|/]', ''
    ))
{%- endmacro %}


{% macro spelled_maker(name) -%}
    case
        {%- for maker, pattern in {
            'anthropic': 'claude|^(opus|sonnet|haiku|fable|mythos)',
            'deepseek': 'deepseek',
            'google': '^gemini',
            'openai': '^(ft.)?(chat)?gpt|^o\\d\\b|^codex|\\bopenai\\.',
            'amazon': '\\bamazon\\.',
            'cursor': '^composer',
        }.items() %}
        when {{ cacheledger.spelling_has(name, pattern) }} then '{{ maker }}'
        {%- endfor %}
    end
{%- endmacro %}


{% macro spelled_region(name) -%}
    case
        when {{ cacheledger.spelling_has(name, '\\bus-gov\\b') }} then 'government'
        when {{ cacheledger.spelling_has(name, '(^|/)global(-standard)?[./]') }} then 'global'
        {#- On Bedrock, only a `global.` profile has the global price. #}
        when {{ cacheledger.spelling_has(name, cacheledger.bedrock_prefix()) }} then 'regional'
        when {{ cacheledger.spelling_has(name, '/locations/|^azure[a-z_]*/(us|eu)/') }} then 'regional'
    end
{%- endmacro %}


{# From an OpenRouter variant, or the prefix of a line on OpenAI's bill. #}
{% macro spelled_tier(name) -%}
    coalesce(
        {{ cacheledger.spelling_part(name, ':(batch)$', 1) }},
        {{ cacheledger.spelling_part(name, '^(batch|flex|priority|fast|ultrafast)\\b[a-z ]*\\|', 1) }}
    )
{%- endmacro %}


{% macro bedrock_prefix() -%}
    (^|/)([a-z-]+\.)?(anthropic|openai|amazon|deepseek|meta|mistral|cohere|qwen)\.
{%- endmacro %}
