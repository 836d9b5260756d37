"""The entry point. Reading processes import it too, so it imports nothing until it runs."""

import gc
import os


def main() -> None:
    gc.set_threshold(200_000)  # a load makes many records, and they hold no cycles
    if "CACHELEDGER_MEMORY" not in os.environ:
        # DuckDB's allocator otherwise keeps over twice the address space that it uses, which breaks under
        # `ulimit`. With far more memory than the default, giving it back could split it into too many maps.
        os.environ.setdefault("DUCKDB_JE_MALLOC_CONF", "retain:false")
    from cacheledger import cli

    try:
        cli.main()
    finally:
        gc.freeze()  # a last collection would add a tenth to a report's time


if __name__ == "__main__":
    main()
