"""The `ship` step: keep a copy of the raw tables on Trino, for the same dbt models to build there."""
