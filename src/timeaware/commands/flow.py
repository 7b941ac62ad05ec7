"""Plan, show, confirm, apply: the path that setup and uninstall share."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from timeaware.install import status
from timeaware.install.applied import Applied
from timeaware.install.planning.plan import Plan
from timeaware.runtime.base.errors import TimeawareError, explained, usage_error
from timeaware.terminal import at_terminal
from timeaware.ui import json_report, report


def may_ask(options: argparse.Namespace) -> bool:
    return at_terminal() and not (options.yes or options.json or options.dry_run)


def carry_out(make_plan: Callable[[], Plan], options: argparse.Namespace) -> int:
    plan = make_plan()
    outcome = status.of_run(Applied.as_planned(plan), dry_run=options.dry_run)
    if outcome.changed and not options.json:
        print(report.changes(outcome, plan, diffs=options.dry_run), end="\n\n")
    if not options.dry_run:
        from timeaware.install import apply
        from timeaware.install.planning import tidying

        if outcome.changed:
            confirm(
                "Make these changes?", options, lambda: report.changes(outcome, plan, diffs=True)
            )
        recompiling = options.force and plan.python  # Bytecode is in no plan.
        if outcome.changed or recompiling or (options.yes and tidying.is_needed(plan)):
            applied = apply.apply(plan, replan=make_plan if options.yes else None)
            plan, outcome = applied.plan, status.of_run(applied)
    print(json_report.as_json(outcome) if options.json else report.outcome(outcome, plan))
    return outcome.exit_code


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
    """With --json, a script gets its one object however the command ends."""
    try:
        yield
    except (TimeawareError, OSError) as error:
        if options.json:
            print(json_report.as_json(status.of_error(explained(error))))
        raise
