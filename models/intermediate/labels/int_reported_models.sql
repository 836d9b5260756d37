{{ config(materialized='view') }}

select distinct
    coalesce(reported_model, '') as reported_model,
    coalesce(reported_platform, '') as reported_platform,
    coalesce(reported_provider, '') as reported_provider
from {{ ref('int_labels') }}
