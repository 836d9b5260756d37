{{ config(tags='every_run') }}

{% set bills %}(
    select {{ month_of('usage_date') }} as usage_month, platform, amount as charge_usd from {{ ref('int_bills') }}
    where currency = 'USD'
){% endset %}
{% set charges %}(select * from {{ ref('fct_chargeback') }} where basis = 'billed'){% endset %}
{{ differing_sums(bills, charges, 'usage_month, platform', ['charge_usd']) }}
