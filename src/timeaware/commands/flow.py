"""Plan, show, confirm, apply: the path that setup and uninstall share."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from timeaware.install import status
from timeaware.install.agents import detect, manifest
from timeaware.install.planning.plan import Applied, Plan
from timeaware.runtime import settings
from timeaware.runtime.base.errors import TimeawareError, explained, usage_error
from timeaware.terminal import at_terminal
from timeaware.ui import json_report, report


def may_ask(options: argparse.Namespace) -> bool:
    return at_terminal() and not (options.yes or options.json or options.dry_run)


def carry_out(make_plan: Callable[[], Plan], options: argparse.Namespace) -> int:
    plan = make_plan()
    result = status.of_run(Applied.as_planned(plan), dry_run=options.dry_run)
    if result.changed and not options.json:
        print(report.changes(result, plan, diffs=options.dry_run), end="\n\n")
    if not options.dry_run:
        # Late, since status and a dry run write nothing.
        from timeaware.install import apply
        from timeaware.install.planning import tidying

        if result.changed:
            confirm(
                "Make these changes?", options, lambda: report.changes(result, plan, diffs=True)
            )
        recompiling = options.force and plan.python  # Bytecode is not among a plan's changes.
        if result.changed or recompiling or (options.yes and tidying.is_needed(plan)):
            applied = apply.apply(plan, replan=make_plan if options.yes else None)
            plan, result = applied.plan, status.of_run(applied)
            _migrate_history(plan)
    if _may_learn(plan, options):
        return _end_with_learning(result, plan, options)
    print(json_report.as_json(result) if options.json else _ending(result, plan))
    return result.exit_code


def confirm(
    question: str, options: argparse.Namespace, diff: Callable[[], str] | None = None
) -> None:
    if options.yes:
        return
    if not may_ask(options):
        raise usage_error(
            "this would write files, and nobody is there to ask", "Add --yes, or --dry-run to look."
        )
    from timeaware.ui import prompts

    if not prompts.approve(question, diff):
        raise TimeawareError("nothing was changed", exit_code=130)


@contextmanager
def errors_as_json(options: argparse.Namespace) -> Iterator[None]:
    """With --json, prints an error as the one JSON object that a script expects."""
    try:
        yield
    except (TimeawareError, OSError) as error:
        if options.json:
            print(json_report.as_json(status.of_error(explained(error))))
        raise


def _migrate_history(plan: Plan) -> None:
    """Migrates this user's stored history. The hook's upkeep later does whatever is left."""
    from timeaware.runtime.store import sessions, upkeep

    if not (plan.removing or plan.request.target.is_system):
        with suppress(OSError, TimeawareError):
            for folder in settings.state_folders(str(plan.request.target.install)):
                if sessions.newest_first(folder):  # An unused home, as in an image, gets no key.
                    upkeep.finish_migration(folder)


def _may_learn(plan: Plan, options: argparse.Namespace) -> bool:
    if plan.removing or plan.request.target.is_system:
        return False
    return may_ask(options) if options.learn is None else bool(options.learn)


def _end_with_learning(result: status.Result, plan: Plan, options: argparse.Namespace) -> int:
    from timeaware.learning.run import learn  # Late, since it loads the whole runtime.
    from timeaware.ui import learnt, progress

    if not options.json:
        print(_ending(result, plan))
    agents, install = _agents_to_learn_from(plan, options), str(plan.request.target.install)
    results = learn(agents, install, None, progress.with_progress, dry_run=options.dry_run)
    if options.json:
        print(json_report.as_json(result, learnt=learnt.as_json(results, options.dry_run)))
    elif results:
        print(f"\n{learnt.as_text(results, install, None, dry_run=options.dry_run)}")
    return 1 if any(each.errors for each in results) else result.exit_code


def _agents_to_learn_from(plan: Plan, options: argparse.Namespace) -> list[str]:
    """With --learn, all that have a reader. Else the new ones, if the person agrees."""
    from timeaware.learning import run, sources

    wired = [each for each in plan.agents if not each.error and not each.is_leaving]
    able = [each for each in wired if each.id in sources.READERS]
    if options.learn:
        return [each.id for each in able]
    from timeaware.ui import prompts

    install = str(plan.request.target.install)
    new = [each.id for each in able if each.needs_runtime and run.is_new(each.id, install)]
    names = " and ".join(manifest.load(agent).name for agent in new)
    return new if new and prompts.learn(names) else []


def _ending(result: status.Result, plan: Plan) -> str:
    target = plan.request.target
    if not result.agents and not plan.removing:
        return report.nothing_found(detect.searches(target))
    text = report.outcome(result, removing=plan.removing)
    failed = {agent for agent, _ in result.errors}
    hooked = {agent.id for agent in plan.agents if agent.needs_runtime} - failed
    if hooked and not result.dry_run:
        from timeaware.ui import sample  # Late, since it loads the runtime's facts.

        chosen = settings.load(install=str(target.install), folder=str(target.machine.cwd))
        text += "\n\n" + sample.as_text(chosen, target.machine)
        text += "\n\n" + sample.how_to_check(hooked)
    return text
