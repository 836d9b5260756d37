"""A workspace's settings: cacheledger.toml and the CSV files beside it."""
