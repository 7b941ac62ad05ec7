"""The files that timeaware keeps: their places, their formats and their upkeep."""
