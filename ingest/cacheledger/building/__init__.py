"""The `build` step: run dbt on the warehouse."""
