"""A pytest plugin: `--share 0 2` runs every second test, and `--share 1 2` runs the others."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--share", nargs=2, type=int, metavar=("NUMBER", "OF"))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    number, shares = config.getoption("share")
    items[:] = items[number::shares] or items  # pytest fails a run that has no test.
