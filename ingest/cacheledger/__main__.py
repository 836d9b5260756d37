"""The entry point. Reading processes import it too, so it imports nothing until it runs."""

import gc


def main() -> None:
    gc.set_threshold(200_000)  # a load makes many records, and they hold no cycles
    from cacheledger import cli

    try:
        cli.main()
    finally:
        gc.freeze()  # a last collection would add a tenth to a report's time


if __name__ == "__main__":
    main()
