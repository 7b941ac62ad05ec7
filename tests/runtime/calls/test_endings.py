import json
from pathlib import Path

import pytest

from timeaware.runtime.calls import endings, job_end, shell, steps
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
    return endings.outcome(script, steps.of(script), exit_code, output)


class fingerprint:
    """Equal to another if the two count as the same failure."""

    def __init__(self, command, output):
        self.text = endings.fingerprint(steps.of(shell.parse(command)), output)

    def __eq__(self, other):
        return are_alike(self.text, other.text)


def can_be_known(run):
    """npm 11 adds nothing to a script's own words, and yarn's later versions do not either."""
    return not run["command"].startswith(("npm run build", "yarn build", "yarn run build")) or (
        run["exit_code"] and "npm" not in run["command"].split()
    )


@pytest.mark.parametrize("run", RUNS, ids=lambda run: f"{run['command']}: {run['exit_code']}")
def test_a_real_run_is_judged_by_its_summary_where_its_code_is_hidden(run):
    truth = "failed" if run["exit_code"] else "ok"
    assert outcome(run["command"], run["exit_code"], run["tail"]) == truth
    expected = truth if can_be_known(run) else "unknown"
    for hiding in " 2>&1 | tail -12", " || true", "; echo $?":
        assert outcome(run["command"] + hiding, 0, run["tail"]) == expected
    assert outcome(run["command"] + " | tail", 0, run["tail"].replace("\n", "\r\n")) == expected
    assert outcome("cat log | tail", 0, run["tail"]) == "ok"


@pytest.mark.parametrize(
    ("command", "exit_code", "output", "expected"),
    [
        ("grep x f", 1, "", "ok"),
        ("grep x f", 2, "", "failed"),
        ("grep x f", None, "", "unknown"),
        ("make", None, "", "failed"),
        ("cat f | rg x", 1, "", "ok"),
        ("diff a b", 1, "< a", "ok"),
        ("[ -f a ] && cat a", 1, "", "ok"),
        ("git -C lib diff --quiet", 1, "", "ok"),
        ("git diff", 1, "", "failed"),
        ("gh pr checks", 8, "", "ok"),
        ("gh pr checks", 1, "", "failed"),
        ("cat f", 1, "", "failed"),
        ("cd api && grep x f", 1, "", "ok"),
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
        ("git log | head", FAILED, "ok"),
        ("pytest", FAILED, "ok"),
        ("pytest && echo fine", "", "ok"),
        ("pytest -s | tail", FAILED + PASSED, "ok"),
        ("pytest | tail", "", "unknown"),
        ("pytest | tail", FAILED + "more\n" * 100, "unknown"),
        ("pytest | tail; mypy | tail", PASSED, "unknown"),
        ("pytest a | tail; pytest b | tail", PASSED, "unknown"),
        ("go test ./... | tail", FAILED, "unknown"),
        ("go test ./... | head -1", GO_OK, "unknown"),
        ("npm run check | tail", PASSED + "something else\n" * 6, "unknown"),
        ("make -j4 2>&1 | tail", "cc other.c\n" * 10, "unknown"),
        ("make 2>&1 | tail", "cc other.c\n" * 9, "ok"),
        ("make -k 2>&1 | tail", "make: Target 'all' not remade because of errors.", "unknown"),
        ("just lint 2>&1 | tail -3", "a\nb\nc", "ok"),
        ("just lint 2>&1 | head -3", "a\nb\nc", "unknown"),
        ("just lint 2>/dev/null | tail", "a", "unknown"),
        ("rtk bun run test 2>&1 | tail", "error: unrecognized subcommand 'bun'", "unknown"),
        ("cargo run 2>&1 | tail", "no", "unknown"),
        ("go build ./... 2>&1 | tail", "", "ok"),
        ("go build ./... 2>&1 | tail", None, "unknown"),
        ("go build ./... 2>&1 | grep x", "", "unknown"),
        ("go build ./... &>log; echo done", "done", "unknown"),
        ("timeout 9 go build ./... | tail", "", "unknown"),
        ("go build ./... | tail", "pattern ./...: no main module", "unknown"),
        ("go vet | head && echo fine && go test | tail", "fine\n" + GO_OK, "ok"),
        ("npm run types 2>&1 | head", "\n> app@1.0.0 types\n> tsc --noEmit\n", "ok"),
        ("npm run types 2>&1 | head", "\n> app@1.0.0 types\n> ./check.sh\n", "unknown"),
        ("go test ./... | head -2", GO_OK, "ok"),
        ('wsl.exe -d U -- bash -lc "cd src && go test ./a 2>&1 | head -60"', "FAIL", "failed"),
        ("golangci-lint run | tail", "0 issues.", "ok"),
        ("golangci-lint run | tail", "2 issues:\n* errcheck: 2", "failed"),
        ("npx markdownlint-cli2 a.md | tail", "Linting: 1 file(s)\nSummary: 0 error(s)", "ok"),
        ("markdownlint a.md | tail", "a.md:3:1 MD004/ul-style Unordered list style", "failed"),
        ("biome check | tail", "Checked 9 files in 8ms. No fixes applied.", "ok"),
        (
            "biome check | tail",
            "Checked 9 files in 8ms. No fixes applied.\nFound 1 warning.",
            "unknown",
        ),
        ('./ci.sh; echo "Exit: $?"', "Exit: 0", "ok"),
        ('mypy; echo "Exit: $?"', "Exit: 2", "failed"),
        ("go test ./... > log 2>&1; tail -5 log", GO_OK, "ok"),
        ('go test ./... 2>&1 | grep -v "^ok\\|no test files" | head; echo done', "done", "ok"),
        ("go test ./... 2>&1 | grep -v ^ok", "FAIL\texample.com/a\t0.1s\nFAIL", "failed"),
        ('out=$(pytest); echo "$out" | tail -1', FAILED, "failed"),
        ("bun test 2>&1 | grep '(fail)'", "(fail) a [0.24ms]", "failed"),
        ("bun run tsc 2>&1 | grep -v tests/", 'error: "tsc" exited with code 1', "failed"),
        ("pnpm test:unit 2>&1 | tail", "all is well", "ok"),
        ("vitest run --coverage | tail -80", f"  Tests  4 passed (4)\n{COVERAGE * 60}", "ok"),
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


def test_a_short_tail_may_have_cut_off_the_verdict_on_coverage():
    assert outcome("pytest --cov=app | tail -1", 0, PASSED) == "unknown"
    assert outcome("pytest --cov=app | tail -20", 0, PASSED) == "ok"
    assert outcome("pytest | tail -1", 0, PASSED) == "ok"


@pytest.mark.parametrize("command", ["script/test", "timeout 60 ./test", "/src/app/bin/test -v"])
def test_a_script_named_test_is_not_the_shells_own(command):
    assert outcome(command, 1) == "failed" and outcome("/usr/bin/test -f a", 1) == "ok"


def test_a_jobs_hidden_result_takes_a_summary_to_be_known():
    assert job_end("a", exit_code=0, output="ValueError: no such user\n").summary == "unknown"
    assert job_end("a", exit_code=0, output=PASSED).summary == "ok"
