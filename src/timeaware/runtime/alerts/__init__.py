"""Calls the person when a session needs them, from a watch or from a process in the background."""
