"""Conducts one event: reads what the core needs, runs the core, and stores what it decided."""
