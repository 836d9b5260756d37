"""One workspace, built on DuckDB and on Trino."""

import json
import os
from collections import Counter
from unittest.mock import patch

from support import Marts, cacheledger, dbt


class Twins:
    def __init__(self, cluster, folder, schema):
        self.cluster, self.folder, self.schema = cluster, folder, schema

    def ship(self, *options, **expected):
        return cacheledger(self.folder, "ship", "--raw-schema", f"{self.schema}_raw", *options, **expected)

    def dbt(self, *arguments):
        raw_schema = json.dumps({"cacheledger_raw_schema": f"{self.schema}_raw"})
        with patch.dict(os.environ, CACHELEDGER_TRINO_SCHEMA=self.schema):
            return dbt(self.folder, *arguments, "--target", "trino", "--vars", raw_schema)

    def build(self, *options):
        cacheledger(self.folder, "run")
        self.ship()
        self.dbt("build", *options)

    def differing_marts(self):
        """For each mart that differs, a few of the rows that only one engine has."""
        found = {}
        for mart, rows in Marts(self.folder).snapshot().items():
            found[mart] = differences(rows, self.cluster.rows(f"select * from {self.schema}.{mart}"))
        return {mart: rows for mart, rows in found.items() if rows}


def differences(duckdb_rows, trino_rows):
    ours, theirs = (Counter(tuple(row.items()) for row in rows) for rows in (duckdb_rows, trino_rows))
    sides = {"DuckDB": ours - theirs, "Trino": theirs - ours}
    return {engine: sorted(rows, key=str)[:3] for engine, rows in sides.items() if rows}
