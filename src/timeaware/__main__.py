"""`timeaware` and `python -m timeaware`."""

import gc
import sys


def main() -> int:
    # A run is short and mostly imports, so garbage collection would only slow it.
    gc.disable()
    if sys.argv[1:] == ["statusline"]:  # Runs every few seconds, so it skips the parser.
        from timeaware.runtime.base import paths
        from timeaware.runtime.commands import statusline

        statusline.print_and_exit(paths.SYSTEM_INSTALL)
    from timeaware import cli

    exit_code = cli.main()
    gc.freeze()
    return exit_code


if __name__ == "__main__":
    raise SystemExit(main())
