"""It must give what hashlib gives, since stored names and checksums are made with it."""

import hashlib
import sys

import pytest

from timeaware.runtime.base import quick_hash


@pytest.mark.parametrize("size", [0, 100, quick_hash.LARGE - 1, quick_hash.LARGE])
@pytest.mark.parametrize("has_its_own", [True, False])
def test_every_way_gives_the_same_hash(monkeypatch, size, has_its_own):
    if not has_its_own:
        monkeypatch.setitem(sys.modules, quick_hash.OWN_MODULE, None)
    content = b"\xe9" * size
    assert quick_hash.sha256(content) == hashlib.sha256(content).hexdigest()
