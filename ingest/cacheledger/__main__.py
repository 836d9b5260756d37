"""The entry point. Reading processes import it too, so it imports nothing until it runs."""

import gc


def main() -> None:
    gc.set_threshold(50_000)  # a load makes many records, and they hold no cycles
    from cacheledger import cli

    cli.main()


if __name__ == "__main__":
    main()
