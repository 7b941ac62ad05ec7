import json
from pathlib import Path

import pytest

from timeaware.runtime.calls import describe, endings, shell, steps
from timeaware.runtime.core.facts.repeat import are_alike

# The last lines of real runs, each with its tool's version.
CAPTURED = Path(__file__).with_name("summaries.jsonl").read_text(encoding="utf-8")
RUNS = [json.loads(line) for line in CAPTURED.splitlines()]
FAILED = "FAILED test_a.py::test_b - assert 1 == 2\n==== 1 failed, 7 passed in 0.04s ====\n"
PASSED = "==== 8 passed in 0.04s ====\n"
COVERAGE = " index.ts |   68.46 |     55.9 |     100 |   69.31 | 13-17\n"
GO_OK = "ok  \texample.com/a\t0.05s\n"


def outcome(command, exit_code=0, output=""):
    script = shell.parse(command)
    found, says_passed = endings.outcome(script, steps.steps_of(script), exit_code, output)
    assert found == "unknown" or not says_passed
    return "says passed" if says_passed else found


class fingerprint:
    """Equal to another if the two count as the same failure."""

    def __init__(self, command, output):
        self.text = endings.fingerprint(steps.steps_of(shell.parse(command)), output)

    def __eq__(self, other):
        return are_alike(self.text, other.text)


def has_summary(run):
    """These say nothing when they pass, and npm 11 adds nothing when a script fails."""
    silent = ("tsc", "go build", "go vet", "go test ./b", "make build", "just build", "yarn build")
    is_silent = run["command"].startswith(silent) or run["command"].endswith("run build")
    unheard = ("npm run build", "pnpm --filter good exec")
    return not (run["command"].startswith(unheard) if run["exit_code"] else is_silent)


@pytest.mark.parametrize("run", RUNS, ids=lambda run: f"{run['command']}: {run['exit_code']}")
def test_a_real_run_is_judged_by_its_summary_where_its_code_is_hidden(run):
    truth = "failed" if run["exit_code"] else "ok"
    assert outcome(run["command"], run["exit_code"], run["tail"]) == truth
    said = "failed" if run["exit_code"] else "says passed"
    expected = said if has_summary(run) else "unknown"
    for hiding in " 2>&1 | tail -12", " || true", "; echo $?":
        assert outcome(run["command"] + hiding, 0, run["tail"]) == expected
    assert outcome(run["command"] + " | tail", 0, run["tail"].replace("\n", "\r\n")) == expected
    assert outcome("cat log | tail", 0, run["tail"]) == "unknown"


@pytest.mark.parametrize(
    ("command", "exit_code", "output", "expected"),
    [
        ("grep x f", 1, "", "unknown"),
        ("grep x f", 2, "", "failed"),
        ("grep x f", None, "", "unknown"),
        ("make", None, "", "failed"),
        ("cat f | rg x", 1, "", "unknown"),
        ("diff a b", 1, "< a", "unknown"),
        ("[ -f a ] && cat a", 1, "", "unknown"),
        ("git -C lib diff --quiet", 1, "", "unknown"),
        ("git diff", 1, "", "failed"),
        ("gh pr checks", 8, "", "unknown"),
        ("gh pr checks", 1, "", "failed"),
        ("cat f", 1, "", "failed"),
        ("cd api && grep x f", 1, "", "unknown"),
        ("cd api && grep x f", 1, "bash: line 1: cd: api: No such file or directory", "failed"),
        ("make && grep x f", 1, "", "unknown"),
        ("grep -q x f && pytest", 1, FAILED, "failed"),
        ("grep x f; make", 1, "", "failed"),
        ("pytest | grep FAILED", 1, "", "unknown"),
    ],
)
def test_an_exit_code_that_is_an_answer_is_no_failure(command, exit_code, output, expected):
    assert outcome(command, exit_code, output) == expected


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("npm test 2>&1 | tail -20", "1 failed, 7 passed", "failed"),
        ("pytest | grep FAILED", FAILED.splitlines()[0], "failed"),
        ("(cd api && pytest) | tail", FAILED, "failed"),
        ("bash -c 'pytest | tail'", FAILED, "failed"),
        ("pytest && echo fine; git status", FAILED, "failed"),
        ("pytest > log 2>&1; tail log", FAILED, "failed"),
        ("pytest > log; grep FAILED old.log", FAILED, "unknown"),
        ("grep FAILED log", FAILED, "ok"),
        ("git log | head", FAILED, "unknown"),
        ("pytest", FAILED, "ok"),
        ("pytest && echo fine", "", "ok"),
        ("pytest -s | tail", FAILED + PASSED, "unknown"),
        ("pytest | tail", "", "unknown"),
        ("pytest | tail", FAILED + "more\n" * 100, "unknown"),
        ("pytest | tail; mypy | tail", PASSED, "unknown"),
        ("pytest a | tail; pytest b | tail", PASSED, "unknown"),
        ("go test ./... | tail", FAILED, "unknown"),
        ("go test ./... | head -1", GO_OK, "unknown"),
        ("npm run check | tail", PASSED + "something else\n" * 6, "unknown"),
        ("make -j4 2>&1 | tail", "cc other.c\n" * 10, "unknown"),
        ("make 2>&1 | tail", "cc other.c\n" * 9, "unknown"),
        ("make -k 2>&1 | tail", "make: Target 'all' not remade because of errors.", "failed"),
        ("just lint 2>&1 | tail -3", "a\nb\nc", "unknown"),
        ("just lint 2>&1 | head -3", "a\nb\nc", "unknown"),
        ("just lint 2>/dev/null | tail", "a", "unknown"),
        ("rtk bun run test 2>&1 | tail", "error: unrecognized subcommand 'bun'", "unknown"),
        ("cargo run 2>&1 | tail", "no", "unknown"),
        ("go build ./... 2>&1 | tail", "", "unknown"),
        ("go build ./... 2>&1 | tail", None, "unknown"),
        ("go build ./... 2>&1 | grep x", "", "unknown"),
        ("go build ./... &>log; echo done", "done", "unknown"),
        ("timeout 9 go build ./... | tail", "", "unknown"),
        ("go build ./... | tail", "pattern ./...: no main module", "unknown"),
        ("go vet | head && echo fine && go test | tail", "fine\n" + GO_OK, "unknown"),
        ("npm run types 2>&1 | head", "\n> app@1.0.0 types\n> tsc --noEmit\n", "unknown"),
        ("npm run types 2>&1 | head", "\n> app@1.0.0 types\n> ./check.sh\n", "unknown"),
        ("go test ./... | head -2", GO_OK, "unknown"),
        ('wsl.exe -d U -- bash -lc "cd src && go test ./a 2>&1 | head -60"', "FAIL", "failed"),
        ("golangci-lint run | tail", "0 issues.", "says passed"),
        ("golangci-lint run | tail", "2 issues:\n* errcheck: 2", "failed"),
        (
            "npx markdownlint-cli2 a.md | tail",
            "Linting: 1 file(s)\nSummary: 0 error(s)",
            "says passed",
        ),
        ("markdownlint a.md | tail", "a.md:3:1 MD004/ul-style Unordered list style", "failed"),
        ("biome check | tail", "Checked 9 files in 8ms. No fixes applied.", "says passed"),
        (
            "biome check | tail",
            "Checked 9 files in 8ms. No fixes applied.\nFound 1 warning.",
            "unknown",
        ),
        ('./ci.sh; echo "Exit: $?"', "Exit: 0", "says passed"),
        ('mypy; echo "Exit: $?"', "Exit: 2", "failed"),
        ("go test ./... > log 2>&1; tail -5 log", GO_OK, "says passed"),
        ('go test ./... 2>&1 | grep -v "^ok\\|no test files" | head; echo done', "done", "unknown"),
        ("go test ./... 2>&1 | grep -v ^ok", "FAIL\texample.com/a\t0.1s\nFAIL", "failed"),
        ('out=$(pytest); echo "$out" | tail -1', FAILED, "failed"),
        ("bun test 2>&1 | grep '(fail)'", "(fail) a [0.24ms]", "failed"),
        ("bun run tsc 2>&1 | grep -v tests/", 'error: "tsc" exited with code 1', "failed"),
        ("pnpm test:unit 2>&1 | tail", "all is well", "unknown"),
        (
            "vitest run --coverage | tail -80",
            f"  Tests  4 passed (4)\n{COVERAGE * 60}",
            "says passed",
        ),
        ("./ci.sh | tail", FAILED, "unknown"),
        ("set -o pipefail; pytest | tail", "", "ok"),
        ("set -euo pipefail\nmake | tail\necho fine", "", "ok"),
        ("set -eo pipefail; ./ci.sh || true", "", "unknown"),
        ("(set -o pipefail); pytest | tail", "", "unknown"),
        ("pytest | tail 'unclosed", "", "unknown"),
        ("npm run dev &", "", "running"),
        ("nohup pytest > log 2>&1 & echo $!", "", "running"),
        ("pytest & wait", FAILED, "failed"),
        ("make & wait", "", "unknown"),
        ("echo 'a &'", "", "ok"),
        ("", "", "ok"),
        ("cat absent | tail", "cat: absent: No such file or directory", "unknown"),
        ("git checkout nope 2>&1 | tail -1; echo done", "done", "unknown"),
        ("cd api; mkdir -p out; make", "", "ok"),
        ("echo a; echo b", "a\nb", "ok"),
        ("make test 2>&1 | tail; echo done", PASSED + "done", "says passed"),
        ("pytest | grep passed", PASSED, "says passed"),
        ("for each in a b; do pytest $each; done | tail", PASSED, "unknown"),
    ],
)
def test_an_exit_code_of_0_is_believed_only_where_it_is_the_checks(command, output, expected):
    assert outcome(command, 0, output) == expected


def test_pipefail_gives_a_failure_back_but_a_closed_pipe_is_none():
    assert outcome("set -o pipefail; pytest | tail", 1) == "failed"
    assert outcome("set -o pipefail; pytest | head", 141) == "unknown"


def test_a_failure_is_the_same_however_much_of_it_is_shown():
    lines = [f"detail {number}\n" for number in range(40)]
    slower = FAILED.replace("0.04s ====", "10.52s ===")
    short = fingerprint("pytest | tail -20", "".join(lines[-18:]) + FAILED)
    assert fingerprint("pytest | tail -30", "".join(lines[-28:]) + slower) == short
    for old, new in ("1 failed", "12 failed"), ("test_b", "test_c"):
        assert fingerprint("pytest | tail", "".join(lines) + FAILED.replace(old, new)) != short


def test_an_error_that_overtakes_a_pipe_is_the_same_failure():
    output, error = "1 failed in 4s\n", "make: *** [Makefile:2: check] Error 1\n"
    merged = fingerprint("make check 2>&1 | tail -5", output + error)
    assert fingerprint("make check | tail -3", error + output) == merged
    assert fingerprint("make check | tail -3", error + output.replace("1", "2")) != merged


def test_without_a_summary_all_of_the_output_counts():
    end = "same\n" * 20
    assert fingerprint("./ci.sh", "a\n" + end) != fingerprint("./ci.sh", "b\n" + end)


CARGO_CRASHED = "\nCaused by:\n  process didn't exit successfully: `a` (signal: 11, SIGSEGV)\n"


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pnpm test 2>&1 | head -20", "a line\n" * 19),  # The agent stripped a blank one.
        ("make test 2>&1 | head --lines=3", "a line\n" * 3),
        ("make test 2>&1 | head -c100", "a line\n"),
        ("make test 2>&1 | tail --bytes=8", "ror 1\n"),
        ("(cd web && make test) > log 2>&1; echo done", "done\n"),
        ("{ tsc; } > log 2>&1 || true", ""),
        ("for each in a b; do go vet; done > log 2>&1; true", ""),
        ("exec > log 2>&1; make test | tail", ""),
        ("cd nope && make test; echo done", "bash: cd: nope: No such file or directory\ndone\n"),
        ("go test ./... > log 2>&1; grep ^ok log", GO_OK),
        ("go test ./... > log 2>&1; head -1 log", GO_OK),
        ("go test ./... > log 2>&1; cat log | grep ^ok", GO_OK),
        ("go test ./... | tee log >/dev/null; grep ^ok log", GO_OK),
        ("go test ./... 2>&1 | grep -v 'FAIL\\|^ok'", ""),
        ("go test ./... 2>&1 | grep -vE '^?'", ""),
        ("go test ./... 2>&1 | grep FAIL", ""),
        ("go test ./... 2>&1 | grep -v ^ok", "go: cannot find main module\n"),
        ('out=$(go test ./... 2>&1); echo "$out" | grep ^ok', GO_OK),
        ("out=$(go build ./... 2>&1); echo done", "done\n"),
        ("playwright test | tail -2", "  1 skipped\n  9 passed (22.3s)\n"),
        ("npm test | tail -3", "    a.spec.ts:2:1 b\n  1 skipped\n  9 passed (22.3s)\n"),
        ("cargo test 2>&1 | tail -3", CARGO_CRASHED),
        ("cargo build 2>&1 | tail -3", "  what a build script printed\n" * 3),
    ],
)
def test_a_failure_that_may_be_out_of_sight_is_no_success(command, output):
    assert outcome(command, 0, output) == "unknown"


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pytest --cov", f"FAIL Required test coverage of 90% not reached. Total: 8%\n{PASSED}"),
        ("jest", 'Jest: "global" coverage threshold for lines\nTests: 3 passed, 3 total\n'),
        ("jest", 'Jest: "./a.js" coverage threshold for lines\nTests: 3 passed, 3 total\n'),
        ("jest", "Jest: Coverage for lines (66.66%) does not meet\nTests: 3 passed, 3 total\n"),
        ("jest", "Jest: Uncovered count for lines (9) exceeds\nTests: 3 passed, 3 total\n"),
        ("vitest", " Tests  3 passed (3)\nERROR: Coverage for lines (8%) does not meet global\n"),
        ("vitest", " Tests  3 passed (3)\nERROR: Uncovered lines (9) exceed global threshold\n"),
    ],
)
def test_too_little_coverage_fails_a_run_whose_tests_passed(command, output):
    assert outcome(f"{command} 2>&1 | tail", 0, output) == "failed"


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cargo run 2>&1 | tail", "     Running `target/debug/a`\nerror: failed to read a.toml\n"),
        ("cargo test 2>&1 | tail", "error: test failed, said a test\ntest result: ok. 1 passed\n"),
        ("make 2>&1 | tail", FAILED),
        ("npm test | tail", f"> pytest || true\n\n{FAILED}"),
        ("npm test | tail", f"{FAILED}Going on all the same.\n"),
        ("make clean || true; make", "make: *** No rule to make target 'clean'.  Stop.\n"),
        ("ruff check; pytest", f"Found 2 errors.\n{PASSED}"),
        ("(pytest || pytest --lf) | tail", FAILED + PASSED),
    ],
)
def test_what_a_program_or_an_ignored_step_printed_is_no_failure(command, output):
    assert outcome(command, 0, output) == "unknown"


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("pytest 2>&1 | head -20", "a line\n" * 19, True),
        ("pytest 2>&1 | head -20", "a line\n" * 5, False),
        ("pytest 2>&1 | head -20", None, True),
        ("pytest 2>&1 | head -20", "a line\n" * 19 + PASSED, False),
        ("pytest | head -20 | tail -1", "a line\n", True),
        ("pytest | tee log | grep -m1 FAILED", "", True),
        ("pytest | sed 5q", "", True),
        ("pytest | grep -v slow | tail", "", False),
        ("pytest > log; cat log | head -1", "a line\n", False),
    ],
)
def test_a_filter_that_stops_reading_may_have_cut_a_run_off(command, output, expected):
    call = describe("Bash", {"command": command}, exit_code=0, output=output)
    assert call.hides_exit_code and call.may_be_cut_off == expected


@pytest.mark.parametrize("command", ["script/test", "timeout 60 ./test", "/src/app/bin/test -v"])
def test_a_script_named_test_is_not_the_shells_own(command):
    assert outcome(command, 1) == "failed" and outcome("/usr/bin/test -f a", 1) == "unknown"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('echo "$(pytest)"', "failed"),
        ("export OUT=$(pytest)", "failed"),
        ("tail -5 <(pytest 2>&1)", "unknown"),
        ("echo `pytest`", "failed"),
        ("out=$(./run.sh); echo $out", "unknown"),
        ("find tests -name '*.py' -exec pytest {} ';'", "unknown"),
        ("trap 'exit 0' EXIT; pytest", "unknown"),
        ("trap 'rm -f log' EXIT; pytest", "ok"),
        ("script -qc pytest /dev/null", "unknown"),
        ("make -j`nproc` test", "ok"),
        ("eval 'pytest | tail'", "unknown"),
        ("bash -o pipefail -c 'pytest; echo'", "unknown"),
        ("bash <<END\npytest | tail\nEND", "unknown"),
        ("ssh build 'make test | tail'", "unknown"),
        ("kubectl exec web -- /bin/sh -c 'pytest || true'", "unknown"),
        ("ls | xargs -I{} sh -c 'pytest {} | tail'", "unknown"),
        ("ssh build 'cd api && make test 2>&1'", "ok"),
        ("make -j$(nproc) test", "ok"),
        ('git commit -m "$(cat <<END\nfix; make test | tail\nEND\n)"', "ok"),
        ("grep -r ssh -e 'a|b' .", "ok"),
    ],
)
def test_a_status_hidden_inside_an_argument_is_no_success(command, expected):
    assert outcome(command, 0, FAILED) == expected
