"""Small homes as each release left them. They stand for what is on people's machines.

Never make one again, or edit it, to get a test to pass.

To add a release's home, teach `make.py` and `sessions.py` to use whatever the release newly
stores. Then, in a checkout of that release, run `python -m tests.homes.make NAME`, and add the name
to `RELEASES`. It runs the real setup and hook in a throwaway home, and keeps the files from before
(`original`) and after (`used`), with the release's own `answers` to `QUERIES` and its `ledgers`.

A home is one JSON file, since git keeps no modes or times. Words such as `<home>` stand for the
sandbox's folders. Of the runtime's copy, one file is kept.

`8501308-setups.json` holds smaller homes, made in the same way: the first release's setup of each
agent at each scope, and a few special cases. They share their `texts`, which are mostly alike.
"""

import base64
import hashlib
import json
import os
import re
from pathlib import Path

from tests.support.sandbox import MONDAY

FOLDER = Path(__file__).parent
RELEASES = ("8501308", "c73cfe7", "9ac2213")
LAST_USED = MONDAY + 3 * 86400
ASKED = LAST_USED + 300
QUERIES = {
    "config": ["config"],
    "codex config": ["config", "--agent", "codex"],
    "sessions": ["sessions", "--since", "30d"],
    "backups": ["backups"],
    "durations": ["durations"],
    "report": ["report"],
}


class Home:
    def __init__(self, box, stored, **words):
        """The project is the current folder. `words` fill in any further `<word>`."""
        self.words = words_for(box) | words
        text = json.dumps(stored)
        for word, value in self.words.items():
            text = text.replace(f"<{word}>", value)
        self.stored = json.loads(re.sub("<digest of (.*?)>", lambda path: digest(path[1]), text))

    def __getitem__(self, part):
        return self.stored[part]

    def unpack(self, part="used"):
        # A folder's time is set after the files in it are written.
        for name, file in sorted(self[part].items(), reverse=True):
            path = Path(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            if "text" in file:
                path.write_bytes(_with_its_checksum(file["text"]).encode())
            elif "base64" in file:
                path.write_bytes(base64.b64decode(file["base64"]))
            else:
                path.mkdir(exist_ok=True)
            path.chmod(int(file["mode"], 8))
            os.utime(path, ns=(file["modified"], file["modified"]))
        return self


def of_release(box, release):
    return Home(box, _read(release))


def first_setup(box, name, **words):
    """What the first release's setup left, by a name such as "codex project"."""
    stored = _read("8501308-setups")
    for files in stored["setups"][name].values():
        for file in files.values():
            if "text" in file:
                file["text"] = stored["texts"][file["text"]]
    return Home(box, stored["setups"][name], **words)


def first_setup_names():
    return list(_read("8501308-setups")["setups"])


def state_files(releases=RELEASES):
    """The JSON of each session's state file, as it was stored."""
    for release in releases:
        for name, file in _read(release)["used"].items():
            if re.search(r"/sessions/[^/]+\.json$", name):
                yield json.loads(file["text"])


def words_for(box):
    """The project comes first, since it may lie in the home."""
    project = Path.cwd()
    return {
        "project": str(project),
        "project key": hashlib.sha256(bytes(project)).hexdigest()[:12],  # as in setup's records
        "home": str(box.home),
        "root": str(box.root),
    }


def digest(path):
    """What the runtime stores in place of a path."""
    return hashlib.sha256(json.dumps([str(path)]).encode()).hexdigest()[:12]


def _with_its_checksum(text):
    """Filling in this sandbox's folders has changed a state, as if 0.3 had written it here."""
    if not (head := re.match(r'\{"checksum":"\w{12}",', text)):
        return text
    rest = text[head.end() :]
    return f'{{"checksum":"{hashlib.sha256(rest.encode()).hexdigest()[:12]}",{rest}'


def _read(name):
    return json.loads((FOLDER / f"{name}.json").read_bytes())
