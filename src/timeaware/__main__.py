"""`timeaware` and `python -m timeaware`."""

import gc


def main() -> int:
    # A run is short and mostly imports. Collecting during them, and at exit, only slows it.
    gc.disable()
    from timeaware import cli

    exit_code = cli.main()
    gc.freeze()
    return exit_code


if __name__ == "__main__":
    raise SystemExit(main())
