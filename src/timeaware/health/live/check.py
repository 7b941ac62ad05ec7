"""Decides whether an agent can be checked live, and what a missing note most likely means."""

from collections.abc import Callable
from dataclasses import replace

from timeaware.install.agents import code, detect, switches
from timeaware.install.agents.code import CannotCheck, Live
from timeaware.install.agents.manifest import Manifest
from timeaware.install.agents.wiring import Wiring
from timeaware.install.finding import Finding, in_settings
from timeaware.runtime import settings

from .. import surroundings
from . import LiveCheck, attempt
from .attempt import Observed


def run(
    wiring: Wiring, *, has_hooks: bool, is_project_only: bool, announce: Callable[[str], None]
) -> LiveCheck:
    """Checks one agent live. `announce` is given its name just before it is started."""
    manifest = wiring.manifest
    skipped = LiveCheck(manifest.id, manifest.name, "skipped")
    program = detect.binary(manifest, wiring.target.machine)
    if not (live := code.of(manifest.id).live):
        return replace(skipped, reason=manifest.no_live_check)
    if not has_hooks:
        return replace(skipped, reason="our hooks are not set up in it")
    if not program:
        return replace(skipped, reason=f"{manifest.binaries[0]} is not on PATH")
    if policy := switches.managed_settings(wiring):
        reason = f"a managed policy could send the prompt to a real provider: {policy}"
        return replace(skipped, reason=reason)
    in_place = live.may_start_here(wiring)
    if is_project_only and not in_place:
        reason = "our hooks are only in this project, which it has not been told to trust"
        return replace(skipped, reason=reason)
    announce(manifest.name)
    try:
        return replace(_try(program, live, wiring, in_place=in_place), in_empty_folder=not in_place)
    except CannotCheck as why:
        return replace(skipped, reason=str(why))
    except OSError as error:
        if error.filename != program:
            raise
        reason = f"{program} could not be run ({error.strerror})"
        cause = Finding("Its install is broken", f"Install {manifest.name} again.")
        return replace(skipped, outcome="missing", reason=reason, causes=[cause])


def _try(program: str, live: Live, wiring: Wiring, *, in_place: bool) -> LiveCheck:
    manifest = wiring.manifest
    folder = str(wiring.target.machine.cwd) if in_place else ""
    chosen = settings.load(manifest.id, str(wiring.target.install), folder)
    is_quiet_at_first = chosen.stamp == "none" and not chosen.baseline
    variables = {"TIMEAWARE_BASELINE": "true"} if is_quiet_at_first else {}
    seen = attempt.run(program, live, wiring, variables, in_place=in_place)
    if seen.note:
        return LiveCheck(
            manifest.id, manifest.name, "arrived", seen.note, baseline_added=is_quiet_at_first
        )
    if not seen.sent_a_request:
        reason, causes = _why_no_request(seen, manifest)
    elif not chosen.enabled:
        paused = surroundings.why_paused(chosen, manifest.id)
        reason, causes = "its request held no note", [paused] if paused else in_settings(chosen)
    else:
        reason, causes = "its request held no note", _why_no_note(seen, program, manifest)
    return LiveCheck(manifest.id, manifest.name, "missing", reason=reason, causes=causes)


def _why_no_request(seen: Observed, manifest: Manifest) -> tuple[str, list[Finding]]:
    look = f"Send {manifest.name} a prompt yourself, in this folder, and read what it says."
    if seen.exit_code is None:
        cause = Finding("Another hook or plugin hangs, or waits for the network", look)
        return f"it sent no request within {attempt.TIME_LIMIT} seconds", [cause]
    return f"it exited {seen.exit_code} and sent no request", [
        Finding("Its config has an error", look),
        Finding(
            "Another hook or plugin stopped the prompt, or chose a provider that the check blocks",
            "Try without it.",
        ),
        Finding(
            "It does not know a flag that the check uses",
            f"The check is tested with {manifest.name} {manifest.tested}.",
        ),
    ]


def _why_no_note(seen: Observed, program: str, manifest: Manifest) -> list[Finding]:
    if seen.hook_errors:
        again = f"Run: timeaware setup {manifest.id} --force"
        return [Finding(f"The hook failed with {seen.hook_errors[-1]}", again)]
    if seen.hook_spoke:
        problem = f"The hook gave a note, and {manifest.name} or another plugin dropped it"
        return [Finding(problem, "Try without your other plugins, and upgrade timeaware.")]
    variable = Finding(
        f"A TIMEAWARE_ variable in {manifest.name}'s own settings or wrapper silences the hook",
        "Remove it there.",
    )
    if seen.hook_ran:
        return [variable]
    return [
        Finding(
            f"It ran with one of these: {'; '.join(manifest.off_flags)}",
            f"See whether {program} is a wrapper that adds a flag.",
        ),
        Finding(
            "A setting turns hooks off, or makes it ignore the file that holds ours",
            f"Fix any problem above. Then start {manifest.name} here and read its warnings.",
        ),
        variable,
    ]
