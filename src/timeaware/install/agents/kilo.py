"""Kilo 7.7 is built on OpenCode, and starts as slowly."""

from .code import Code
from .opencode import warn_of_slow_start

CODE = Code(after_edits=warn_of_slow_start)
