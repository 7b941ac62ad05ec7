"""How long `durations` says that a turn usually takes."""

from tests.support.sandbox import MONDAY
from timeaware.runtime.base.durations import HOUR


def test_waits_for_approval_are_left_out_of_a_turn(box):
    def send(kind, at, name):
        event = {"v": 1, "kind": kind, "session": "s", "folder": str(box.project), "id": str(name)}
        box.hook("shim", "pi", stdin={**event, "human": kind == "prompt"}, at=at)

    for began, work in (MONDAY - 3 * HOUR, 60), (MONDAY - 2 * HOUR, 120), (MONDAY - HOUR, 180):
        send("prompt", began, began)
        for asked, waited in (began + 10, 600), (began + 620, 300):
            send("wait", asked, asked)
            send("wait_end", asked + waited, asked)
        send("turn_end", began + 600 + 300 + work, began)
    assert len(box.rows("wait")) == 6
    usual = box.hook("durations", "--json").json["turn"]
    assert usual == {"turns": 3, "median_seconds": 120, "long_seconds": 180}
