{#
    Finds each `spelling` of `spellings` in `names` (name_key, model). Known decorations come off one at a
    time, and the first form that equals a name wins. So gpt-4o-2024-05-13 keeps its date, and
    claude-opus-5-9 never becomes claude-opus-5.
#}
{% macro match_spellings(spellings, names) -%}
    {%- set decorations = [
        ('^([a-z-]+\\.)?deepseek\\.', 'deepseek-'),
        ('^([a-z-]+\\.)?(anthropic|openai|amazon)\\.', ''),
        (':(batch|thinking|beta|nitro|floor|exacto)$', ''),
        (':[^:]*:[^:]*:[^:]+(:ckpt-step-\\d+)?$', ''),
        ('@(\\d{8}|default|latest)$', ''),
        ('-v(1|\\d:\\d(:\\d+k)?)$', ''),
        ('-(20\\d{6}|20\\d\\d-\\d\\d-\\d\\d|latest|00\\d|maas)$', ''),
    ] -%}
    {%- set effort = ('-(thinking|none|minimal|low|medium|extra-high|x?high|max|fast|1m)$', '') -%}
    {%- set steps = decorations + [effort] * 3 -%}
    {%- set last = steps | length + 1 -%}

    with step_1 as (
        select distinct spelling as form_0, {{ cacheledger.unwrapped_spelling('spelling') }} as form_1
        from {{ spellings }}
    ),
    {% for pattern, replacement in steps %}
    step_{{ loop.index + 1 }} as (
        select
            *,
            regexp_replace(form_{{ loop.index }}, '{{ pattern }}', '{{ replacement }}') as form_{{ loop.index + 1 }}
        from step_{{ loop.index }}
    ),
    {% endfor %}
    forms as (
        select
            form_0 as spelling,
            step,
            case step {% for step in range(last + 1) %}when {{ step }} then form_{{ step }} {% endfor %}end as form
        from step_{{ last }}
        cross join (values ({{ range(last + 1) | join('), (') }})) as steps (step)
    ),

    candidates as (
        select
            forms.spelling,
            names.model,
            names.name_key,
            forms.step > {{ decorations | length + 1 }} as is_effort_dropped,
            row_number() over (partition by forms.spelling order by forms.step, names.model) as preference
        from forms
        inner join {{ names }} as names on {{ cacheledger.spelling_key('forms.form') }} = names.name_key
    )

    select spelling, model, name_key, is_effort_dropped from candidates where preference = 1
{%- endmacro %}
