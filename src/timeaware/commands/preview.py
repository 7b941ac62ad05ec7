"""Play a sample day, and show what each preset would tell the model."""

import argparse

from timeaware.runtime.settings.keys import PRESETS

EXAMPLES = """
  timeaware preview                   every preset
  timeaware preview --preset sparse   one of them
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", metavar="NAME", choices=list(PRESETS), help=", ".join(PRESETS))


def run(options: argparse.Namespace) -> int:
    from timeaware.views import preview

    print("\n\n".join(map(preview.as_text, [options.preset] if options.preset else PRESETS)))
    return 0
