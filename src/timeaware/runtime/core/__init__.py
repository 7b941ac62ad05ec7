"""Decides what an event means and what to tell. It does no I/O and reads no clock."""
