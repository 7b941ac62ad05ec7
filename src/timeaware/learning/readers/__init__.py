"""One module for each agent, which turns its past sessions into the events of a hook."""
