{#
    Finds each `spelling` in `names` (name_key, model), and returns (spelling, model, name_key, is_effort_dropped).
    Known decorations come off one at a time, and the first form that equals a name wins. So
    gpt-4o-2024-05-13 keeps its date, and claude-opus-5-9 never becomes claude-opus-5.
#}
{% macro match_spellings(spellings, names) -%}
    {%- set effort = '-(thinking|none|minimal|low|medium|x?high|extra-high|max|fast)$' -%}
    {%- set decorations = [
        ('^([a-z-]+\\.)?deepseek\\.', 'deepseek-'),
        ('^([a-z-]+\\.)?(anthropic|openai|amazon)\\.', ''),
        (':(batch|thinking|beta|nitro|floor|exacto)$|:[^:]*:[^:]*:[^:]+(:ckpt-step-\\d+)?$', ''),
        ('@(\\d{8}|default|latest)$', ''),
        ('-v\\d(:\\d)?(:\\d+k)?$', ''),
        ('-(20\\d{6}|20\\d\\d-\\d\\d-\\d\\d|latest|00\\d|maas)$', ''),
    ] -%}
    {%- set steps = decorations + [(effort, '')] * 3 -%}
    select spelling, model, name_key, step > {{ decorations | length }} as is_effort_dropped
    from (
        select
            forms.spelling, forms.step, names.model, names.name_key,
            row_number() over (partition by forms.spelling order by forms.step, names.model) as preference
        from (
            select
                spelling,
                step,
                case step
                    when -1 then spelling
                    {%- for step in range(steps | length + 1) %}
                    when {{ step }} then form_{{ step }}
                    {%- endfor %}
                end as form
            from
                {% for _ in steps %}(select *, regexp_replace(
                    form_{{ loop.revindex0 }}, '{{ steps[loop.revindex0][0] }}', '{{ steps[loop.revindex0][1] }}'
                ) as form_{{ loop.revindex }} from {% endfor -%}
                (
                    select distinct spelling, {{ cacheledger.unwrapped_spelling('spelling') }} as form_0
                    from {{ spellings }}
                ) as stripped
                {%- for _ in steps %}) as stripped{% endfor %}
            cross join (values {% for step in range(-1, steps | length + 1) -%}
                ({{ step }}){{ ', ' if not loop.last }}
            {%- endfor %}) as steps (step)
        ) as forms
        inner join {{ names }} as names on {{ cacheledger.spelling_key('forms.form') }} = names.name_key
    ) as matches
    where preference = 1
{%- endmacro %}
