"""What every other part of the runtime stands on. Nothing here knows of sessions or notes."""
