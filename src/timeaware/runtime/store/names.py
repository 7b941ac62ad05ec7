"""The name of everything in a state folder. `uninstall --purge` deletes what is listed here."""

SESSIONS, PROJECTS, AGENTS, UNRECORDED = FOLDERS = "sessions", "projects", "agents", "unrecorded"
SESSION = r"[a-z0-9]+-[0-9a-f]{12}"  # the agent's id, and a hash of the session's
PROJECT = r"[0-9a-f]{12}"  # a hash of the repository's path

# Each record is one small JSON object.
KEY, ERASED, RECENT = "key.json", "erased.json", "recent.json"
DEADLINE_FOR_ALL, ALERTS, UPKEEP = "deadline.json", "alerts.json", "upkeep"
RECORDS = KEY, ERASED, RECENT, DEADLINE_FOR_ALL, ALERTS, UPKEEP
RECORD_VERSION = 1
# Each log is JSON Lines.
LOGS = "errors.log", "debug.log"
