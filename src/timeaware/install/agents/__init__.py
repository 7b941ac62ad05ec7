"""What is known about each agent: its manifest, and a module for what a manifest cannot say.

`code` loads those modules. `manifest`, `wiring`, `detect`, `switches` and `rivals`
serve every agent.
"""
