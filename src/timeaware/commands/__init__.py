"""One module a command. Each imports its machinery in `run`, so no command pays for another's."""
