"""SHA-256 from Python's own code. `hashlib` spends a tenth of a hook's time loading OpenSSL."""

from __future__ import annotations

import sys

OWN_MODULE = "_sha2" if sys.version_info >= (3, 12) else "_sha256"
LARGE = 2**19  # From here on, OpenSSL's speed repays its loading.


def sha256(content: bytes) -> str:
    try:
        module = __import__(OWN_MODULE if len(content) < LARGE else "hashlib")
    except ImportError:  # Some systems build Python without its own.
        module = __import__("hashlib")
    return str(module.sha256(content).hexdigest())
