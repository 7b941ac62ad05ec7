"""Learns from the transcripts that agents keep, as if the hook had been there."""
