database_name: cacheledger
sqlalchemy_uri: duckdb:////srv/cacheledger/marts.duckdb
expose_in_sqllab: true
allow_dml: false
extra:
  engine_params:
    connect_args: {read_only: true}
uuid: 7f533da8-1220-5302-9695-92dcaee1b67f
version: 1.0.0
