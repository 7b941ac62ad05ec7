"""What a launcher gives to `python -c`. It runs nothing compiled that it has not checked.

There is no `-B`. Apple's Python comes with no bytecode for its own library, and would then compile
that again for every hook.
"""

import gc
import marshal
import sys
from zlib import crc32

gc.disable()  # A hook is over too soon to gain from collecting.
install, copy = sys.argv.pop(1), sys.argv.pop(1)
folder = f"{install}/{copy}/timeaware_runtime"
python = f"{sys.implementation.cache_tag}-{sys.version_info[3]}{sys.version_info[4]}"
try:
    with open(f"{folder}/__pycache__/all.{python}.pyc", "rb", buffering=0) as file:
        checksum, size = file.read(4), int.from_bytes(file.read(3), "big")
        content = file.read(size)
except OSError:
    checksum = content = b""
if content and checksum == crc32(content).to_bytes(4, "big"):
    code, head = marshal.loads(content)
else:
    with open(f"{folder}/bundle.py", "rb") as file:
        code, head = file.read(), None
del content
bundle = {"__name__": "bundle", "__file__": f"{folder}/bundle.py"}
exec(code, bundle)
bundle["start"](install, head)
