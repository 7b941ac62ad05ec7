"""How the model will read the time, and how to check that it does: the end of setup."""

from timeaware.health.local_zone import why_unknown
from timeaware.install.agents import code
from timeaware.install.finding import in_settings
from timeaware.install.machine import Machine
from timeaware.runtime import settings
from timeaware.runtime.base import clock
from timeaware.runtime.base.advice import runnable
from timeaware.runtime.core.facts.stamp import words
from timeaware.runtime.core.note import LABEL
from timeaware.terminal import paint, wrap


def as_text(chosen: settings.Settings, machine: Machine) -> str:
    """A sample stamp with its zone's source, so that a server's UTC is not taken for local."""
    if not chosen.enabled and chosen.has_slip:
        return "\n".join(wrap(str(slip)) for slip in in_settings(chosen))
    if not chosen.enabled:
        return wrap("Notes are paused. To go on: timeaware config enabled true")
    if chosen.stamp == "none":
        return wrap("With these settings the model is told of gaps, and never the clock.")
    zone = clock.Zone(chosen.timezone)
    stamp = f"{LABEL} {words(clock.now(), zone, chosen.stamp, full=True)}"
    if chosen.timezone != "local":
        source = "from the timezone setting"
    else:
        source = "from TZ" if machine.environ.get("TZ") else "this machine's"
    name = f"{zone.name}, " if zone.name else ""
    advice = f"The zone is {name}{source}. If that is not yours:"
    if chosen.timezone == "local" and (slip := why_unknown(machine.environ.get("TZ", ""))):
        advice = f"{slip} Or name your zone:"
    lines = [
        "The model will read the time as",
        paint(wrap(stamp, "  "), "bold"),
        wrap(advice),
        runnable("  timeaware config timezone Europe/Paris"),
    ]
    return "\n".join(lines)


def how_to_check(agents: set[str]) -> str:
    if any(code.of(agent).live for agent in agents):
        return wrap("To see a note reach the model: timeaware doctor --live")
    return wrap("To check the install: timeaware doctor")
