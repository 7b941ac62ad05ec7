"""Whether an install is alive, and if not, why."""
