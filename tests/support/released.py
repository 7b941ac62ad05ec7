"""The released commit, from the checkout's history, to test what it left on people's machines."""

from .sandbox import REPOSITORY

COMMIT = "8501308"
AGENTS = (
    "adal", "claude", "codex", "copilot", "cursor",
    "gemini", "hermes", "openclaw", "opencode", "pi",
)  # fmt: skip


def checkout(box):
    """Its sources, manifests and templates. Unpacked once, beside the run's sandboxes."""
    folder = box.folder.parent / f"released-{COMMIT}"
    if not folder.exists():
        archive, unpacked = box.folder / "tmp/released.tar", box.folder / "tmp/released"
        # The sandbox's home lacks the git settings that trust another user's checkout.
        git = ["git", "-c", "safe.directory=*", "-C", REPOSITORY]
        box.run([*git, "archive", "--output", archive, COMMIT, "src", "platforms", "templates"])
        unpacked.mkdir()
        box.run(["tar", "-xf", archive, "-C", unpacked])
        archive.unlink()
        unpacked.rename(folder)
    return folder


def timeaware(box, *arguments, environ=None, **options):
    """As `box.spawn`, but the released program."""
    environ = {**(environ or {}), "PYTHONPATH": checkout(box) / "src"}
    return box.spawn(*arguments, environ=environ, **options)
