"""Decides what an event means and what to tell. The clock and the stored files are passed in."""
