"""How well-known tools say that they have failed or passed.

Each pattern matches from the start of a line, and stands under a text that all its matches hold.
A hook compiles only the patterns whose text is in the output, since compiling is slow.
"""

from __future__ import annotations

from collections.abc import Iterable

Words = dict[str, str]


def any_of(tables: Iterable[Words]) -> Words:
    joined: Words = {}
    for words in tables:
        for mark, pattern in words.items():
            joined[mark] = f"{joined[mark]}|{pattern}" if mark in joined else pattern
    return joined


NEVER: Words = {}
CARGO_DID_NOT_BUILD = {
    "error[E": r"error\[E\d+\]: ",
    "error: could not ": r"error: could not (?:compile|find) `",
}
PYTEST_COUNTS = r"(?:=+ )?(?:\d+ [a-z]+, )*"
MORE_COUNTS = r"(?:, \d+ [a-z ]{1,20})*(?: in [\d.]+s.*| =+)?$"
# For each tool: its words when it has failed, and when it has passed.
TOOLS: dict[str, tuple[Words, Words]] = {
    "pytest": (
        {
            " failed": rf"{PYTEST_COUNTS}[1-9]\d* failed{MORE_COUNTS}",
            " error": rf"{PYTEST_COUNTS}[1-9]\d* errors?{MORE_COUNTS}",
            "FAILED ": r"FAILED \S+\.py\b",
            "ERROR ": r"ERROR \S+\.py\b",
            "FAIL Req": r"FAIL Required test coverage(?:.*\n)*.*",  # before the count of passes
        },
        {" passed": rf"(?:=+ )?\d+ passed{MORE_COUNTS}"},
    ),
    "unittest": (
        {"FAILED (": r"FAILED \((?:failures|errors|unexpected successes)="},
        {"OK": r"OK(?: \(.*=\d+\))?$"},
    ),
    "go test": (
        {"FAIL": r"FAIL(?:$|\t)|--- FAIL: "},
        {"ok": r"ok +\t\S+\s+(?:[\d.]+s|\(cached\))"},
    ),
    "cargo": (
        CARGO_DID_NOT_BUILD
        | {
            " FAILED": r"test result: FAILED\.|test \S+ \.\.\. FAILED$",
            "error: ": r"error: (?:(?:doc)?test failed|\d+ targets? fail"
            r"|package ID spec|no test target)",
        },
        {"result: ok": r"test result: ok\."},
    ),
    "cargo build": (
        CARGO_DID_NOT_BUILD
        | {"error: failed": r"error: failed to (?:run custom|parse manifest|select a version)"},
        {"Finished ": r" +Finished .*target\(s\) in "},
    ),
    "cargo run": (CARGO_DID_NOT_BUILD, NEVER),  # Any other output is the program's own.
    "cargo nextest": (
        CARGO_DID_NOT_BUILD
        | {
            "test run failed": r"error: test run failed",
            "Summary [": r" +Summary \[.*\] .* run: .*[1-9]\d* (?:failed|timed out)",
        },
        {"Summary [": r" +Summary \[.*\] \d+ tests? run: \d+ passed(?: \(.*\))?, \d+ skipped$"},
    ),
    "go build": ({".go:": r"(?:vet(?:\.exe)?: )?\S+\.go:\d+:\d+: "}, NEVER),
    "jest": (
        {
            " failed": r"(?:Tests|Test Suites): +[1-9]\d* failed",
            "Jest: ": r'Jest: (?:"|Coverage |Uncovered )',
        },
        {" passed, ": r"Tests: .*\d passed, \d+ total"},
    ),
    "vitest": (
        {
            " failed": r" *(?:Tests|Test Files) +[1-9]\d* failed",
            "Errors": r" +Errors +[1-9]\d* error",
            "ERROR: ": r"ERROR: (?:Coverage for|Uncovered) ",
        },
        {" passed": r" *Tests +\d+ passed"},
    ),
    "playwright test": (
        {
            " failed": r"  [1-9]\d* failed$",
            " interrupted": r"  [1-9]\d* interrupted$",
            " of any test": r"  [1-9]\d* errors? w\w+ not a part of any test",
        },
        # Failures come just before this count, so what does come before must be in sight.
        {" passed (": r"(?:\[\d+/\d+\] .*)?\n(?:  \d+ skipped\n)?  \d+ passed \("},
    ),
    "mocha": ({" failing": r"  [1-9]\d* failing$"}, {" passing": r"  \d+ passing \("}),
    "node --test": (
        {" fail ": r"[#\u2139] fail [1-9]", " cancelled ": r"[#\u2139] cancelled [1-9]"},
        {" fail 0": r"[#\u2139] fail 0$"},
    ),
    "turbo": (
        {"Failed:": r"Failed: +\S+#", " run failed": r" ERROR  run failed: "},
        {" successful, ": r" Tasks: +\d+ successful, \d+ total"},
    ),
    "bun test": (
        {" fail": r" *[1-9]\d* fail$", " error": r" *[1-9]\d* errors?$", "(fail)": r"\(fail\) "},
        {"0 fail": r" *0 fail$"},
    ),
    "tsc": (
        {"error TS": r"(?:\S.*[:-] )?error TS\d+: ", "Found ": r"Found [1-9]\d* errors? in "},
        {"Found 0": r"Found 0 errors"},
    ),
    "eslint": (
        {"✖ ": r"✖ \d+ problems? \([1-9]", "ESLint found": r"ESLint found too many warnings"},
        {"✖ ": r"✖ \d+ problems? \(0 errors"},
    ),
    "ruff": (
        {
            "Found ": r"Found \d+ errors?(?:\.$| \(\d+ fixed, [1-9])",
            " would be ": r"\d+ files? would be reformatted",
            "error: Failed": r"error: Failed to parse ",
        },
        {
            "All checks": r"All checks passed!",
            " file": r"\d+ files? (?:already formatted|reformatted|left unchanged)",
            "0 remaining": r"Found \d+ errors? \(\d+ fixed, 0 remaining",
        },
    ),
    "mypy": (
        {"Found ": r"Found [1-9]\d* errors? in \d+ files? \("},
        {"Success: ": r"Success: no issues found"},
    ),
    "pyright": (
        {" info": r"[1-9]\d* errors?, \d+ warnings?, \d+ info"},
        {" info": r"0 errors, \d+ warnings?, \d+ info"},
    ),
    "biome": (
        {
            " were emitted": r" *\u00d7 Some (?:errors|warnings) were emitted",
            "Found ": r"Found [1-9]\d* errors?\.$",
        },
        {"Checked ": r"Checked \d+ files? in \S+\. (?:No fixes applied|Fixed \d+ files?)\.$"},
    ),
    "prettier": (
        {"Code style": r"\[warn\] Code style issues found"},
        {"All matched": r"All matched files use Prettier code style"},
    ),
    "golangci-lint": (
        {
            " issue": r"[1-9]\d* issues?:$",
            ".go:": r"\S+\.go:\d+(?::\d+)?: .* \([a-z]\w+\)$",
            "load config": r"Error: can't load config",
        },
        {"0 issues": r"0 issues\.$"},
    ),
    "markdownlint": (
        {
            "Summary: ": r"Summary: [1-9]\d* error",
            "MD": r"\S+\.mdx?:\d+(?::\d+)? (?:error )?MD\d{3}/",
        },
        {"Summary: 0": r"Summary: 0 error"},
    ),
    "gradle": ({"BUILD FAILED": r"BUILD FAILED in "}, {"BUILD SUCCESS": r"BUILD SUCCESSFUL in "}),
    "mvn": (
        {"BUILD FAILURE": r"\[INFO\] BUILD FAILURE", " goal": r"\[ERROR\] Failed to execute goal"},
        {"BUILD SUCCESS": r"\[INFO\] BUILD SUCCESS"},
    ),
    "dotnet": (
        {"Build FAILED": r"Build FAILED\.", "Failed!": r"Failed! +- Failed:"},
        {"Build succeeded": r"Build succeeded\.", "Passed!": r"Passed! +- Failed: +0,"},
    ),
    "rspec": (
        {" failure": r"\d+ examples?, [1-9]\d* failures?"},
        {" 0 failures": r"\d+ examples?, 0 failures(?:, \d+ pending)?$"},
    ),
    "vite": ({"during build": r"error during build:"}, {"built in": r"\u2713 built in [\d.]+m?s"}),
    "tox": (
        {" failed": r"  evaluation failed :\( |ERROR: +\S+: commands failed$"},
        {"congratulations": r"  congratulations :\)"},
    ),
    "nox": (
        {"nox > ": r"nox > (?:Session \S+ failed\b|\* \S+: failed\b)"},
        {"nox > ": r"nox > (?:Session \S+ was successful|\* \S+: success)"},
    ),
    # A make that another one started may yet be ignored. It says `make[1]: ***`, but of a Makefile
    # that does not parse, every make says `Makefile:2: ***`, so neither is a verdict.
    "make": ({"make: ": r"g?make: (?:\*\*\* |Target .* not remade because of errors)"}, NEVER),
    "just": ({"` failed": r"error: [Rr]ecipe `.*` failed"}, NEVER),
    "mise": ({"task failed": r"(?:mise )?ERROR task failed"}, NEVER),
    "npm": ({"npm error": r"npm error(?: |$)", "npm ERR!": r"npm ERR!(?: |$)"}, NEVER),
    "pnpm": (
        {"ELIFECYCLE": r"[^\w\n]{0,3}ELIFECYCLE\b", "ERR_PNPM_": r"[^\w\n]{0,3}ERR_PNPM_"},
        NEVER,
    ),
    "yarn": ({"Command failed": r"error Command failed with exit code"}, NEVER),
    "bun": ({" exited with": r'error: (?:script )?".*" exited with code'}, NEVER),
}
OTHER_NAMES = {
    **dict.fromkeys(("cargo build", "cargo check", "cargo clippy", "cargo doc"), "cargo build"),
    "go vet": "go build",
    "gradlew": "gradle",
    "mvnw": "mvn",
    "markdownlint-cli2": "markdownlint",
}
# A runner such as npm may run any of the tools.
ANY_FAILURE = any_of(failed for failed, _ in TOOLS.values())
ANY_PASS = any_of(passed for _, passed in TOOLS.values())

# These runners never fail without a word of their own, so the words of what they ran do not count.
ALWAYS_ANNOUNCE_FAILURE = ("gradle", "just", "make", "mise", "mvn", "turbo")
# Tools that run code which may print anything, and sum up after all of it.
LAST_WORD_COUNTS = (
    *("cargo", "cargo build", "cargo nextest", "go test"),
    *("gradle", "mvn", "pytest", "rspec", "tox", "unittest"),
)
# Tools that report success for each package or session, or before warnings that may undo it.
PASS_IN_PARTS = ("biome", "cargo", "dotnet", "go test", "nox")

# pytest counts its passes after Ctrl-C or `pytest.exit` too. A make may report a part that broke.
STOPPED_EARLY = {"!!! ": r"!*!!! ", ": *** ": r"\S+: \*\*\* "}
EXIT_CODE_WAIVED = r"--exit-zero\b|--issues-exit-code[= ]0\b"
# What a tool or its runner prints after a summary: details, which are indented, and closing lines.
TRAILER = (
    r"$|\s|[#\u2139\u2716] |test at |(?:Tests|Snapshots|Time|Cached):|Ran (?:all|\d+) test"
    r"|\[\*\] |No fixes available|\? +\t|\[vite|\w*Error: |Done in |info Visit |Time Elapsed "
    r"|g?make(?:\[\d+\])?: Leaving |npm notice|Shell cwd was reset to "
)
