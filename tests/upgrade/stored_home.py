"""A home as one JSON file, since git keeps no modes or times and the sandbox's path varies."""

import base64
import json
import os
from pathlib import Path

FILE = Path(__file__).with_name("home-8501308.json")
SANDBOX = "<sandbox>"


def pack(box):
    """Every file in the home, but for the copy of the runtime."""
    packed = {}
    for path in sorted(box.home.rglob("*")):
        name = path.relative_to(box.home).as_posix()
        if path.is_file() and "/runtime-" not in name:
            found, content = path.stat(), path.read_bytes()
            packed[name] = {"mode": oct(found.st_mode & 0o777), "modified": found.st_mtime_ns}
            if path.suffix == ".gz":
                packed[name]["base64"] = base64.b64encode(content).decode()
            else:
                packed[name]["text"] = content.decode()
    return packed


def save(box, **parts):
    text = json.dumps(parts, indent=1).replace(str(box.folder), SANDBOX)
    FILE.write_text(text + "\n")


def load(box):
    return json.loads(FILE.read_text().replace(SANDBOX, str(box.folder)))


def unpack(box, packed):
    for name, file in packed.items():
        path = box.write(name, file["text"] if "text" in file else base64.b64decode(file["base64"]))
        path.chmod(int(file["mode"], 8))
        os.utime(path, ns=(file["modified"], file["modified"]))
