{# Our name for a platform. An agent or a proxy is no platform, and an unlisted biller keeps its own name. #}
{% macro platform_name(name) -%}
    {%- set key = cacheledger.spelling_key(name) -%}
    case
        when {{ key }} in ('', 'unknown', 'claude-code', 'codex', 'gemini-cli', 'litellm', 'litellm-proxy') then null
        {%- for platform, pattern in {
            'bedrock': 'bedrock|^(aws|amazon)$',
            'vertex': 'vertex|^gcp$',
            'azure': 'azure|foundry|^az-ai',
            'openrouter': '^open-?router',
            'gemini_api': '^(gcp-|google-)?(gemini|gen-?ai|generative-?ai|gla|ai-studio)(-api)?$|^google(-?ai)?$',
            'anthropic': '^(anthropic|claude)(-api|-messages)?$',
            'openai': '^(text-completion-)?open-?ai(-api|-chat|-responses|-codex)?$',
        }.items() %}
        when {{ cacheledger.spelling_has(key, pattern) }} then '{{ platform }}'
        {%- endfor %}
        else lower(trim({{ name }}))
    end
{%- endmacro %}


{# The platform that only a lower-cased spelling's shape gives away. #}
{% macro spelled_platform(name) -%}
    case
        when {{ name }} like 'openrouter/%' then 'openrouter'
        when {{ cacheledger.spelling_has(name, '^arn:aws|' ~ cacheledger.bedrock_prefix()) }} then 'bedrock'
        when {{ cacheledger.spelling_has(name, '^projects/|publishers/|@(\\d{8}|default)') }} then 'vertex'
        when {{ cacheledger.spelling_has(name, '^~?(anthropic|openai|google|deepseek)/') }} then 'openrouter'
        when {{ name }} like 'models/%' then 'gemini_api'
        {#- A gateway's route, as in groq/openai/gpt-oss-120b. #}
        else {{ cacheledger.platform_name(cacheledger.spelling_part(name, '^([^/ ]+)/', 1)) }}
    end
{%- endmacro %}


{% macro makers_platform(provider) -%}
    case {{ provider }} when 'google' then 'gemini_api' when 'amazon' then 'bedrock' else {{ provider }} end
{%- endmacro %}


{# The maker behind a platform name. A reseller has none. #}
{% macro platforms_maker(platform) -%}
    case
        when {{ platform }} = 'gemini_api' then 'google'
        when {{ platform }} not in {{ cacheledger.resellers() }} then {{ platform }}
    end
{%- endmacro %}


{% macro resellers() -%}
    ('bedrock', 'vertex', 'azure', 'openrouter', 'cursor')
{%- endmacro %}
