"""How well-known tools say that they have failed or passed."""

COUNTS = r"(?:, \d+ [a-z ]{1,20})*(?: in [\d.]+s.*| =+)?$"
# For each tool: how a line starts when it has failed, and when it has passed.
TOOLS = {
    "pytest": (
        rf"(?:=+ )?(?:\d+ [a-z]+, )*[1-9]\d* (?:failed|errors?){COUNTS}|(?:FAILED|ERROR) \S+\.py\b",
        rf"(?:=+ )?\d+ passed{COUNTS}",
    ),
    "unittest": (r"FAILED \((?:failures|errors|unexpected successes)=", r"OK(?: \(.*=\d+\))?$"),
    "go test": (r"FAIL(?:$|\t)|--- FAIL: ", r"ok +\t\S+\s+(?:[\d.]+s|\(cached\))"),
    "cargo": (
        r"test result: FAILED\.|test \S+ \.\.\. FAILED$|error\[E\d+\]: |error: (?:could not "
        r"(?:compile|find)|(?:doc)?test failed|\d+ targets? fail|package ID spec|no test target"
        r"|failed to )",
        r"test result: ok\.",
    ),
    "jest": (r"(?:Tests|Test Suites): +[1-9]\d* failed", r"Tests: .*\d passed, \d+ total"),
    "vitest": (
        r" *(?:Tests|Test Files) +[1-9]\d* failed| +Errors +[1-9]\d* error",
        r" *Tests +\d+ passed",
    ),
    "playwright test": (
        r"  [1-9]\d* (?:failed$|interrupted$|errors? w\w+ not a part of any test)",
        # Failures come just before this count, so what does come before must be in sight.
        r"(?:\[\d+/\d+\] .*)?\n(?:  \d+ skipped\n)?  \d+ passed \(",
    ),
    "mocha": (r"  [1-9]\d* failing$", r"  \d+ passing \("),
    "node --test": (r"[#\u2139] (?:fail|cancelled) [1-9]", r"[#\u2139] fail 0$"),
    "turbo": (r"Failed: +\S+#| ERROR  run failed: ", r" Tasks: +\d+ successful, \d+ total"),
    "bun test": (r" *[1-9]\d* (?:fail|errors?)$|\(fail\) ", r" *0 fail$"),
    "tsc": (r"(?:\S.*[:-] )?error TS\d+: |Found [1-9]\d* errors? in ", r"Found 0 errors"),
    "eslint": (
        r"✖ \d+ problems? \([1-9]|ESLint found too many warnings",
        r"✖ \d+ problems? \(0 errors",
    ),
    "ruff": (
        r"Found \d+ errors?(?:\.$| \(\d+ fixed, [1-9])|\d+ files? would be reformatted",
        r"All checks passed!|\d+ files? (?:already formatted|reformatted|left unchanged)"
        r"|Found \d+ errors? \(\d+ fixed, 0 remaining",
    ),
    "mypy": (r"Found [1-9]\d* errors? in \d+ files? \(", r"Success: no issues found"),
    "pyright": (r"[1-9]\d* errors?, \d+ warnings?, \d+ info", r"0 errors, \d+ warnings?, \d+ info"),
    "biome": (
        r" *\u00d7 Some (?:errors|warnings) were emitted|Found [1-9]\d* errors?\.$",
        r"Checked \d+ files? in \S+\. (?:No fixes applied|Fixed \d+ files?)\.$",
    ),
    "prettier": (r"\[warn\] Code style issues found", r"All matched files use Prettier code style"),
    "golangci-lint": (
        r"[1-9]\d* issues?:$|\S+\.go:\d+(?::\d+)?: .* \([a-z]\w+\)$|Error: can't load config",
        r"0 issues\.$",
    ),
    "markdownlint": (
        r"Summary: [1-9]\d* error|\S+\.mdx?:\d+(?::\d+)? (?:error )?MD\d{3}/",
        r"Summary: 0 error",
    ),
    "gradle": (r"BUILD FAILED in ", r"BUILD SUCCESSFUL in "),
    "mvn": (r"\[INFO\] BUILD FAILURE|\[ERROR\] Failed to execute goal", r"\[INFO\] BUILD SUCCESS"),
    "dotnet": (r"Build FAILED\.|Failed! +- Failed:", r"Build succeeded\.|Passed! +- Failed: +0,"),
    "rspec": (
        r"\d+ examples?, [1-9]\d* failures?",
        r"\d+ examples?, 0 failures(?:, \d+ pending)?$",
    ),
    "vite": (r"error during build:", r"\u2713 built in [\d.]+m?s"),
}
RUNNER_FAILED = (
    r"g?make(?:\[\d+\])?: \*\*\* |npm (?:error|ERR!) |\W{0,3}ELIFECYCLE\b"
    r'|error Command failed with exit code|error: (?:script )?".*" exited with code'
    r"|error: [Rr]ecipe `.*` failed|(?:mise )?ERROR task failed"
)
# Each fails a run, whatever its tool went on to say.
ALWAYS_FATAL = (
    "\u2009ERR_PNPM_",
    "FAIL Required test coverage",
    'Jest: "',  # up to Jest 29, which begins with the threshold's name
    "Jest: Coverage ",
    "Jest: Uncovered ",
    "ERROR: Coverage for ",
    "ERROR: Uncovered ",
)
GO_COMPLAINED = r"(?:vet(?:\.exe)?: )?\S+\.go:\d+:\d+: "
CARGO_BUILT = r" +Finished .*target\(s\) in "
NEVER = r"(?!)"
# These print one summary, at the very end, so a filter cannot leave half of the story.
SUM_UP_ONCE = ("eslint", "mypy", "pytest", "ruff", "unittest")

OTHER_NAMES = {"gradlew": "gradle", "mvnw": "mvn", "markdownlint-cli2": "markdownlint"}
# Each prints something whenever it fails.
SILENT_WHEN_CONTENT = (
    "actionlint, eslint, flake8, go build, go test, go vet, golangci-lint, markdownlint, "
    "markdownlint-cli2, shellcheck, staticcheck, tsc"
)
# Each ends with a line of its own whenever it fails, whatever it ran.
ANNOUNCE_FAILURE = (
    r"(?:bun|mise|pnpm) run .+|pnpm (?:build|lint|test|typecheck)(?::.+)?|(?:just|make)(?: .+)?"
    r"|cargo (?:bench|build|check|clippy|doc|test)"
)
MAY_GO_ON = ("cargo", "make", "mise")  # after that line, with its causes or with other jobs
SOUNDS_WRONG = (
    r"(?i)\W*(?:error|fatal|usage|panic|killed|terminated|caused by)\b"
    r"|.*(?:err_|not remade|not found|no such file|permission denied|truncated|too large)"
)
# What a runner, an agent or a passing tool prints that says nothing of how it went.
SAYS_NOTHING = (
    r"[$>] \S|\((?:no output|empty|Bash completed with no output)\)$|Shell cwd was reset to "
    r"|\? +\t\S+\s+\[no test files\]|go: downloading |yarn run v|Done in [\d.]+s"
)
