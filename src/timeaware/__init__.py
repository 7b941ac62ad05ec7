"""A sense of time for coding agents."""

__version__ = "0.4.0"
