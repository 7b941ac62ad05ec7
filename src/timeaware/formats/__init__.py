"""Lossless edits to JSON, TOML and YAML: text is spliced, never serialised again."""
