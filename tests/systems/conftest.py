import shutil
import subprocess
import sys

import pytest

from tests.support.sandbox import REAL_ENVIRONMENT, REPOSITORY

# How this machine reaches its package index. Nothing else of its environment is passed on.
INDEX = {
    name: value
    for name, value in REAL_ENVIRONMENT.items()
    if name.upper().startswith(("PIP_", "UV_", "SSL_", "HTTPS_PROXY"))
}


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """The checkout as a new git repository."""
    copy = tmp_path_factory.mktemp("source") / "timeaware"
    shutil.copytree(
        REPOSITORY, copy, ignore=shutil.ignore_patterns(".git", ".venv", "*_cache", "__pycache__")
    )
    git = ["git", "-C", copy, "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for arguments in ["init", "-q"], ["add", "."], ["commit", "-qm", "All of it"]:
        subprocess.run([*git, *arguments], check=True, env={"PATH": REAL_ENVIRONMENT["PATH"]})
    return copy


@pytest.fixture(scope="session")
def wheels(source):
    """The package's wheel and its dependencies'."""
    folder = source.parent / "wheels"
    command = [sys.executable, "-m", "pip", "wheel", "--quiet", "--wheel-dir", folder, source]
    subprocess.run(command, check=True, env=REAL_ENVIRONMENT)
    return folder
