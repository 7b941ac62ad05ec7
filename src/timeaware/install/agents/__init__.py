"""What is known about each agent: its manifest, and code for what a manifest cannot say.

That code is listed in three tables: `profiles`, `finishing` and `diagnoses`.
"""
