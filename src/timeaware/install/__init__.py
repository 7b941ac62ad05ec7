"""Detects agents, plans changes to their files, and applies them. Only `writer` writes."""
