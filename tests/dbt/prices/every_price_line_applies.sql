-- Lines of prices.csv that set no rate: a name is misspelt, or other lines outrank them everywhere.
{{ config(severity='warn') }}

with cited as (
    select distinct source from {{ ref('int_rates') }} where source like 'prices.csv%'
)

select lines.line
from {{ source('raw', 'user_prices') }} as lines
left join cited on strpos(cited.source || ' ', ' ' || cast(lines.line as varchar) || ' ') > 0
where cited.source is null
