"""What every manifest must do, at every scope that it has."""

import json
import os
import shutil

import pytest

from tests.support.sandbox import WINDOWS, posix_only
from timeaware.install.agents import manifest

from .places import AGENTS, HOOKED, PLACES, Place

every_place = pytest.mark.parametrize(("agent", "scope"), PLACES)


@every_place
def test_dry_run_setup_again_and_uninstall(box, agent, scope):
    place = Place(box, agent, scope).seed()
    original, untouched = box.tree(without_records=True), box.tree()
    assert place.state() == "absent"
    predicted = place.setup("--dry-run", "--json").json
    assert box.tree() == untouched

    assert place.setup("--json").json == predicted | {"dry_run": False}
    installed = box.tree()
    assert predicted["changed"] and place.state() == "current"
    assert not place.setup("--json").json["changed"]
    assert place.uninstall("--dry-run", "--json").json["changed"]
    assert box.tree() == installed

    place.uninstall()
    assert box.tree(without_records=True) == original
    assert not place.uninstall("--json").json["changed"]


@pytest.mark.sweep
@every_place
def test_purge_after_a_setup_from_nothing_leaves_nothing(box, agent, scope):
    original = box.tree()
    place = Place(box, agent, scope)
    place.setup("--set", "gap=1h")
    place.uninstall("--purge")
    assert box.tree() == original


@pytest.mark.sweep
@every_place
def test_a_later_edit_survives_and_no_receipt_is_needed(box, agent, scope):
    place = Place(box, agent, scope).seed()
    original = {path: path.read_bytes() for path in place.configs()}
    place.setup()
    for path in original:
        path.write_bytes(path.read_bytes().replace(b"theirs", b"edited"))
    shutil.rmtree(place.target.records)
    place.uninstall()
    left = {path: path.read_bytes() for path in place.folder.rglob("*") if path.is_file()}
    assert left == {
        path: content.replace(b"theirs", b"edited") for path, content in original.items()
    }
    assert not list(place.folder.rglob("*timeaware*"))
    assert not (place.target.install / "timeaware-hook").exists()


@pytest.mark.parametrize("agent", [agent for agent, scope in HOOKED if scope == "user"])
def test_the_installed_hook_answers(box, agent):
    place = Place(box, agent)
    place.setup()
    launcher = [f"{box.launcher}.cmd"] if WINDOWS else ["sh", box.launcher]
    prompt = place.manifest.probe or {"v": 1, "kind": "prompt", "session": "s", "can_speak": True}
    arguments = [agent, place.hooks.events[0]] if place.hooks else ["shim", agent]
    box.configure(timezone="Asia/Kathmandu")
    ran = box.run([*launcher, *arguments], prompt)
    assert "+05:45. Real time" in json.dumps(ran.json)


@posix_only
@pytest.mark.parametrize("agent", [a for a in AGENTS if manifest.load(a).command])
def test_the_command_cannot_block_whatever_is_missing(box, agent):
    place = Place(box, agent)
    python = box.program("python-for-now", f'exec {box.python} "$@"')
    place.setup("--python", python)
    for path in next(box.install.glob("runtime-*")), python, box.launcher:
        (shutil.rmtree if path.is_dir() else os.unlink)(path)
        for entry in place.entries().values():
            ran = box.run(
                ["sh", "-c", entry.get("command") or entry["bash"]], place.manifest.probe, code=None
            )
            # Gemini's command has to exec, and there an exit of 1 only warns.
            assert ran == (0, "", "") or (agent == "gemini" and ran == (1, "", ""))


@pytest.mark.parametrize("agent", [agent for agent, scope in PLACES if scope == "project"])
def test_project_files_hold_no_machine_path(box, agent):
    Place(box, agent, "project").setup()
    files = [path for path in box.project.rglob("*") if path.is_file()]
    assert files
    assert not any(box.folder.name.encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize("agent", [agent for agent, scope in PLACES if scope == "system"])
def test_an_image_holds_final_paths_and_nothing_goes_outside_it(box, agent):
    Place(box, agent, "system").setup()
    assert list(box.home.iterdir()) == []
    for path in filter(os.path.isfile, box.root.rglob("*")):
        assert box.folder.name.encode() not in path.read_bytes(), path


def test_an_unknown_key_in_a_manifest_is_an_error():
    text = 'name = "x"\nbinaries = []\nnext_step = ""\nfolder = {}\nedit = []\n'
    assert manifest.parse("x", text).name == "x"
    with pytest.raises(TypeError, match="colour"):
        manifest.parse("x", text + 'colour = "red"')
