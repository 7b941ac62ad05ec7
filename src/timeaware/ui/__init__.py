"""What people and scripts see: prompts, text and JSON."""
