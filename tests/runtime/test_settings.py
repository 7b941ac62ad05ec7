import json
import os

import pytest

from tests.support.sandbox import posix_only
from timeaware.runtime import settings
from timeaware.runtime.base import durations
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.settings import editing

FILE = ".config/timeaware/config.json"


def config(box, *words, code=0):
    return box.run(box.hook_command("config", *words), code=code)


def test_each_layer_beats_the_one_before(box, monkeypatch):
    def interval():
        chosen = settings.load("pi", str(box.root))
        return chosen.interval, chosen.sources["interval"]

    assert interval() == (600, "default")
    box.configure(preset="glance")
    assert interval() == (300, "preset")
    box.write(box.root / "config.json", {"interval": "1m"})
    assert interval() == (60, "machine")
    box.configure(preset="glance", interval="2m", agents={"codex": {"interval": "9m"}})
    assert interval() == (120, "user")
    box.configure(interval="2m", agents={"pi": {"interval": "3m"}})
    assert interval() == (180, "user, pi")
    monkeypatch.setenv("TIMEAWARE_INTERVAL", "4m")
    assert interval() == (240, "environment")


@pytest.mark.parametrize(
    ("key", "typed", "stored"),
    [
        ("gap", "90s", "1m30s"),
        ("gap", "10 min", "10m"),
        ("gap", " 2 Hours ", "2h"),
        ("gap", "1 hour and 30 minutes", "1h30m"),
        ("gap", "1.5h", "1h30m"),
        ("gap", "OFF", "off"),
        ("gap", False, "off"),
        ("interval", "every", "0s"),
        ("Slow-Call", "1d", "1d"),
        ("preset", "Every Turn", "every-turn"),
        ("midrun", True, "on"),
        ("enabled", "No", False),
        ("timezone", "utc", "UTC"),
        ("timezone", "new york", "America/New_York"),
        ("exclude_platforms", "Cron, telegram", ["cron", "telegram"]),
        ("exclude_platforms", '["cron"]', ["cron"]),
    ],
)
def test_values_are_taken_as_people_type_them(key, typed, stored):
    assert editing.checked(key, typed)[1] == stored


@pytest.mark.parametrize(
    ("key", "typed", "said"),
    [
        ("gap", "30", "ambiguous"),
        ("gap", 30, "ambiguous"),
        ("gap", "1h30", "such as 90s"),
        ("gap", "1,5h", "such as 90s"),
        ("gap", "-5m", "such as 90s"),
        ("gap", "0s", "1s or more"),
        ("gap", "9" * 400 + "d", "ambiguous"),
        ("gapp", "1h", "Did you mean gap?"),
        ("preset", "sprase", "Did you mean sparse?"),
        ("timezone", "Europe/Pariss", "Did you mean Europe/Paris?"),
        ("timezone", "../../etc/passwd", "IANA"),
        ("timezone", "Europe", "IANA"),
        ("state_dir", "here", "absolute"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_value_is_refused_with_what_is_allowed(key, typed, said):
    with pytest.raises(TimeawareError) as refused:
        editing.checked(key, typed)
    assert said in str(refused.value)


@pytest.mark.parametrize(
    ("seconds", "text"),
    [
        (-3, "0s"),
        (47.9, "48s"),
        (93, "1m30s"),
        (252, "4m"),
        (2699, "45m"),
        (86399, "1d"),
        (1500, "25m"),
        (8120, "2h15m"),
        (259_800, "3d"),
        (90_000, "1d1h"),
    ],
)
def test_a_duration_has_at_most_two_units(seconds, text):
    assert durations.brief(seconds) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_editors_save_it(box, encoding):
    box.write(FILE, '{\r\n\t"gap": "1h"\r\n}'.encode(encoding))
    assert settings.load().gap == 3600


def test_a_bad_value_is_ignored_alone(box):
    box.configure(gap=5, interval="1m", colour="red")
    chosen = settings.load()
    assert (chosen.gap, chosen.interval, len(chosen.ignored)) == (1800, 60, 2)
    config(box, "--unset", "colour")
    assert config(box, "gap").err.count("timeaware: ") == 1


@pytest.mark.parametrize(
    ("content", "said"),
    [('{\n"gap": "1h",,\n}', "line 2"), ("[]", "not an object"), ('{"v": 2}', "newer")],
)
def test_a_file_that_cannot_be_understood_is_never_overwritten(box, content, said):
    path = box.write(FILE, content)
    assert said in config(box, "gap", "2h", code=1).err
    assert path.read_text() == content
    assert settings.load().gap == 1800


def test_setting_and_unsetting_keep_the_rest(box):
    path = box.write(FILE, {"from_a_later_release": 1})
    assert config(box, "gap", "--agent", "pi", "10", "min").out == "gap = 10m (user, pi)\n"
    config(box, "preset=sparse")
    assert config(box, "gap", "--json").json["settings"] == {
        "gap": {"value": "30m", "source": "default"}
    }
    config(box, "--unset", "gap", "--agent", "pi")
    assert json.loads(path.read_text()) == {"v": 1, "from_a_later_release": 1, "preset": "sparse"}
    assert os.listdir(path.parent) == ["config.json"]


@posix_only
def test_a_linked_settings_file_stays_a_link(box):
    real = box.write("dotfiles/timeaware.json", "{}")
    (box.home / FILE).parent.mkdir(parents=True)
    (box.home / FILE).symlink_to(real)
    config(box, "gap", "1h")
    assert (box.home / FILE).is_symlink() and "1h" in real.read_text()


def test_a_sessions_view_of_the_settings_hides_the_alert_command(box):
    box.configure(alert_command="ntfy publish --token hunter2 mine")
    shown = box.hook("show", "hermes", "s").out
    assert "alert_command" in shown and "hunter2" not in shown
