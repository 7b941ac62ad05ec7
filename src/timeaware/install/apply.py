"""Writes a plan, in an order that is safe to stop anywhere. Running it again finishes the job."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from timeaware.runtime.base import files
from timeaware.runtime.base.errors import TimeawareError

from .change import Change, Role
from .launcher import interpreter, runtime_copy, scripts
from .planning import tidying
from .planning.agent_plan import AgentPlan
from .planning.plan import Applied, Plan, Written
from .records import folders, receipt
from .writer import back_up, exclusive, touch, write, write_all


def apply(plan: Plan, replan: Callable[[], Plan] | None = None) -> Applied:
    """Writes a plan under the lock. `replan` makes a new one if another run got there first."""
    target = plan.request.target
    made = folders.missing([target.lock])
    with exclusive(target):
        if replan and plan.is_stale():
            plan = replan()
        for path in tidying.leftovers(plan):
            files.remove(str(path))
        upgrades = target.stored.upgrades()
        write_all(upgrades)
        plan = plan.following(upgrades)
        made |= folders.made(target)
        made |= folders.missing(change.path for change in plan.changes if change.after is not None)
        if plan.removing:
            applied = _uninstall(plan)
            _remove_empty(tidying.vacated(plan) | made)
        else:
            write_all(folders.changes(target, made))
            applied = _setup(plan)
            pruning = any(agent.is_leaving for agent in plan.agents)
            _remove_empty(tidying.vacated(plan) | (made if pruning else set()))
        write_all(folders.changes(target, folders.worth_remembering(target, made)))
    if plan.removing:
        _remove_empty(made | {target.records, target.install})  # The lock file kept one from going.
    return applied


def _setup(plan: Plan) -> Applied:
    shared = sorted(plan.shared, key=lambda change: change.role)
    kept = [change for change in shared if change.after is not None]
    for change in kept:
        back_up(plan.request.target, change, "setup --prune")
    write_all(change for change in kept if change.role <= Role.RUNTIME)
    with _compiling(plan):
        write_all(change for change in kept if change.role > Role.RUNTIME)
        agents = [_apply_agent(agent, "setup") for agent in plan.agents]
    # What is no longer needed goes last, once nothing names it.
    write_all(change for change in reversed(shared) if change.after is None)
    return Applied(plan, agents, plan.shared)


def _uninstall(plan: Plan) -> Applied:
    agents = [_apply_agent(agent, "uninstall") for agent in plan.agents]
    if any(agent.error for agent in agents):
        return Applied(plan, agents, shared=[])  # An agent still wired needs the runtime.
    write_all(sorted(plan.shared, key=lambda change: change.role, reverse=True))
    return Applied(plan, agents, plan.shared)


def _apply_agent(agent: AgentPlan, verb: str) -> Written:
    ordered = sorted(agent.changes, key=lambda change: change.role)
    if not agent.wiring.with_hooks:
        ordered.reverse()
    done: list[Change] = []
    try:
        for change in ordered:
            back_up(agent.wiring.target, change, f"{verb} {agent.id}")
        for change in ordered:
            write(change)
            done.append(change)
        if done:  # By the receipt's time, doctor knows which sessions began since this setup.
            touch(receipt.path_of(agent.wiring.target, agent.id))
    except TimeawareError as error:
        return Written(done, error)
    return Written(done)


@contextmanager
def _compiling(plan: Plan) -> Iterator[None]:
    """Compiles the runtime meanwhile. Bytecode only saves time, so a failure is ignored."""
    if not (command := _compile_command(plan)):
        yield
        return
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet) as compiler:
        # On an upgrade, wait, so that no running agent meets the new launcher without bytecode.
        if plan.request.target.stored.launcher():
            compiler.wait()
        yield


def _compile_command(plan: Plan) -> list[str]:
    target = plan.request.target
    renewed = any(change.role in (Role.RUNTIME, Role.LAUNCHER) for change in plan.shared)
    if not plan.python or not (renewed or plan.request.force):
        return []
    bundle = runtime_copy.runtime_folder(target) / scripts.PACKAGE / "bundle.py"
    is_image = target.is_system and target.machine.root
    python = sys.executable if is_image else interpreter.program_of(plan.python, target.machine)
    return [python, "-I", "-S", "-B", str(bundle)] if python else []


def _remove_empty(paths: set[Path]) -> None:
    for folder in sorted(paths, reverse=True):
        with suppress(OSError):  # Not empty, or gone.
            folder.rmdir()
