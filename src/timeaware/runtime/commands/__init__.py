"""The commands that both the launcher and `timeaware` answer, so a model needs no package."""
