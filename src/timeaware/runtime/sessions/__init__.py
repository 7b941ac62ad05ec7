"""Finds the stored sessions, and works out what each is doing now."""
