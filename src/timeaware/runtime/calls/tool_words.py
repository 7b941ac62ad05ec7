"""How well-known tools say that they have failed or passed."""

NEVER = r"(?!)"
CARGO_DID_NOT_BUILD = r"error\[E\d+\]: |error: could not (?:compile|find) `"
COUNTS = r"(?:, \d+ [a-z ]{1,20})*(?: in [\d.]+s.*| =+)?$"
# For each tool: how a line starts when it has failed, and when it has passed.
TOOLS = {
    "pytest": (
        rf"(?:=+ )?(?:\d+ [a-z]+, )*[1-9]\d* (?:failed|errors?){COUNTS}|(?:FAILED|ERROR) \S+\.py\b"
        r"|FAIL Required test coverage(?:.*\n)*.*",  # which comes before the count of passes
        rf"(?:=+ )?\d+ passed{COUNTS}",
    ),
    "unittest": (r"FAILED \((?:failures|errors|unexpected successes)=", r"OK(?: \(.*=\d+\))?$"),
    "go test": (r"FAIL(?:$|\t)|--- FAIL: ", r"ok +\t\S+\s+(?:[\d.]+s|\(cached\))"),
    "cargo": (
        rf"{CARGO_DID_NOT_BUILD}|test result: FAILED\.|test \S+ \.\.\. FAILED$"
        r"|error: (?:(?:doc)?test failed|\d+ targets? fail|package ID spec|no test target)",
        r"test result: ok\.",
    ),
    "cargo build": (
        rf"{CARGO_DID_NOT_BUILD}|error: failed to (?:run custom|parse manifest|select a version)",
        r" +Finished .*target\(s\) in ",
    ),
    "cargo run": (CARGO_DID_NOT_BUILD, NEVER),  # Any other output is the program's own.
    "cargo nextest": (
        rf"{CARGO_DID_NOT_BUILD}|error: test run failed"
        r"| +Summary \[.*\] .* run: .*[1-9]\d* (?:failed|timed out)",
        r" +Summary \[.*\] \d+ tests? run: \d+ passed(?: \(.*\))?, \d+ skipped$",
    ),
    "go build": (r"(?:vet(?:\.exe)?: )?\S+\.go:\d+:\d+: ", NEVER),
    "jest": (
        r'(?:Tests|Test Suites): +[1-9]\d* failed|Jest: (?:"|Coverage |Uncovered )',
        r"Tests: .*\d passed, \d+ total",
    ),
    "vitest": (
        r" *(?:Tests|Test Files) +[1-9]\d* failed| +Errors +[1-9]\d* error"
        r"|ERROR: (?:Coverage for|Uncovered) ",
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
        r"Found \d+ errors?(?:\.$| \(\d+ fixed, [1-9])|\d+ files? would be reformatted"
        r"|error: Failed to parse ",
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
    "tox": (
        r"  evaluation failed :\( |ERROR: +\S+: commands failed$",
        r"  congratulations :\)",
    ),
    "nox": (
        r"nox > (?:Session \S+ failed\b|\* \S+: failed\b)",
        r"nox > (?:Session \S+ was successful|\* \S+: success)",
    ),
    # A make that another one started may yet be ignored. It says `make[1]: ***`, but of a Makefile
    # that does not parse, every make says `Makefile:2: ***`, so neither is a verdict.
    "make": (r"g?make: (?:\*\*\* |Target .* not remade because of errors)", NEVER),
    "just": (r"error: [Rr]ecipe `.*` failed", NEVER),
    "mise": (r"(?:mise )?ERROR task failed", NEVER),
    "npm": (r"npm (?:error|ERR!)(?: |$)", NEVER),
    "pnpm": (r"[^\w\n]{0,3}(?:ELIFECYCLE\b|ERR_PNPM_)", NEVER),
    "yarn": (r"error Command failed with exit code", NEVER),
    "bun": (r'error: (?:script )?".*" exited with code', NEVER),
}
OTHER_NAMES = {
    **dict.fromkeys(("cargo build", "cargo check", "cargo clippy", "cargo doc"), "cargo build"),
    "go vet": "go build",
    "gradlew": "gradle",
    "mvnw": "mvn",
    "markdownlint-cli2": "markdownlint",
}
# A runner such as npm may run any of the tools.
ANY_FAILURE = "|".join(failed for failed, _ in TOOLS.values())
ANY_PASS = "|".join(passed for _, passed in TOOLS.values())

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
STOPPED_EARLY = r"!{3,} |\S+: \*\*\* "
EXIT_CODE_WAIVED = r"\|\||--exit-zero\b|--issues-exit-code[= ]0\b"
# What a tool or its runner prints after a summary: details, which are indented, and closing lines.
TRAILER = (
    r"$|\s|[#\u2139\u2716] |test at |(?:Tests|Snapshots|Time|Cached):|Ran (?:all|\d+) test"
    r"|\[\*\] |No fixes available|\? +\t|\[vite|\w*Error: |Done in |info Visit |Time Elapsed "
    r"|g?make(?:\[\d+\])?: Leaving |npm notice|Shell cwd was reset to "
)
