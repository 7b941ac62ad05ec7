"""`doctor --live`: a real agent, one prompt, and a scripted model that sees what it is sent."""
