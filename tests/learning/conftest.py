import pytest

from tests.support.sandbox import MONDAY, ZONE


@pytest.fixture(autouse=True)
def monday(box, monkeypatch):
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY))
    monkeypatch.setenv("TIMEAWARE_TIMEZONE", ZONE)
