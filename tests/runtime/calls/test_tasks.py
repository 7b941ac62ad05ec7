import pytest

from tests.runtime.calls.planted import SECRET, commands_with_secrets, tasks_with_secrets
from timeaware.runtime.calls import shell, steps, tasks
from timeaware.runtime.core.event import Call


def find(command):
    script, call = shell.parse(command), Call(tool="Bash", args_hash="")
    tasks.describe(call, script, steps.steps_of(script), "")
    return call


def name(command):
    return find(command).task


LONG_RECIPE = "program-tests::test-compressed-token-with-a-longer-name"
NAMES = {
    "pytest": [
        "uv run pytest -x",
        "uv run --with x --frozen python -m pytest",
        "uv run -m pytest",
        "uv run --all-packages pytest",
        "uv run --new-option test --other-option python -m pytest",
        "uvx pytest@8.1",
        "docker compose exec web pytest",
        "docker compose -f ci.yml run --rm -e A=1 web python -m pytest",
        "docker-compose exec -T web bash -c 'cd api && pytest'",
        "docker exec -it -u root python pytest",
        ".venv/bin/python3.12 -u -m pytest",
        "timeout -k 5 600 pytest",
        "source v/bin/activate && pytest",
        "# run them\nset -e; export A=1\ntime env B=2 nice -n 5 pytest",
        "for i in 1 2 3; do pytest; done",
        "(cd api && pytest) 2>&1 | tail",
        "bash -lc 'cd api && pytest'",
        "pip install -e . && pytest && git status",
        'git stash; out="$(cd api && pytest | tail)"; git stash pop',
        "ROOT=$(go env GOROOT); pytest; size=$(npm view a dist.size)",
        "C:\\v\\Scripts\\pytest.exe -q",
        "uvicorn app & sleep 1; pytest",
    ],
    "npm run build": ["npm ci && npm run build", "npm --prefix web run -s build -- x"],
    "npm install": ["yes | npm install left-pad"],
    "pnpm build": ["pnpm --filter web build"],
    "vitest": ["npx vitest@latest", "pnpm dlx vitest@3", "npx --prefer-offline vitest"],
    "playwright test": ["npx @playwright/test test", "bunx @playwright/test@1.50 test"],
    "node --test": ["node --test", "node --import tsx --test a.test.ts"],
    "yarn test": ["yarn workspace api test"],
    "mvn clean install": ["mvn clean install", "mvn -q clean -DskipTests install"],
    "gradlew clean build": ["./gradlew clean build"],
    "make clean all": ["make clean all"],
    "make deploy": ["make deploy production"],
    "docker run": ["docker run --rm image word", "docker run --new-option value pytest"],
    "jest": ["npx -y jest", "pnpm exec jest"],
    "make check": ["make -j 4 -C lib CC=clang check", "make -j check", "make -sj4 check"],
    "make": ["make", "make out/a.o", "make " + "a" * 65, "make é"],
    "make test": ["make fmt && make test && make lint", "time -p make test"],
    "mise run test:ci": ["mise run test:ci 2>&1 | tail -20"],
    "git commit": ["git add -A && git commit -m \"$(cat <<'E'\nit's\nE\n)\" && git status"],
    "git push": ["git -C lib push", "git -c a=b --no-pager push origin main"],
    "go test": ["go build ./... && go test ./... | python -c x"],
    "cargo build": ["cargo +nightly build"],
    "gh pr checks": ["gh pr checks 12"],
    "sleep": [
        "sleep 60 && gh pr checks 12",
        "sleep 240; tail -3 log",
        "until curl x; do sleep 1; done",
    ],
    "cargo test-sbf": ["cargo test-sbf -p api"],
    "bun verify": ["bun verify 2>&1 | tail"],
    "bun test": ["doppler run --project x -- bun test"],
    f"just {LONG_RECIPE}": [f"just {LONG_RECIPE}"],
    "swift test": [
        "xcrun --sdk macosx swift test",
        "arch -arm64 swift test",
        "gtimeout 60 swift test",
    ],
    "dotnet test": [
        "cmd /c dotnet test",
        "Set-Location api; dotnet test | Select-Object -Last 5",
        "pwsh -NoProfile -Command 'cd api; dotnet test'",
    ],
    "go vet": ['wsl.exe -d Ubuntu -- bash -lc "cd src && go vet ./a 2>&1 | head -60"'],
    "forge build": ["forge build --sizes"],
    "ci.sh": ["rm -rf out; ./scripts/ci.sh fast"],
    "python": ["python3 tool.py", "uv run tool.py"],
    "grep": ["cd api; grep -r x . | head; echo done"],
    None: ["", "# only this", "cd api", "export A=1", "$TOOL x; ls", "sudo --new x make"],
}


@pytest.mark.parametrize(
    ("command", "expected"), [(command, key) for key in NAMES for command in NAMES[key]]
)
def test_a_task_is_named_for_what_does_the_work(command, expected):
    assert name(command) == expected


@pytest.mark.parametrize(
    "command",
    [
        "pytest",
        "uv run pytest -xvs --tb short -n auto 2>&1 | tail -5",
        "cd /home/pat/project && pytest -v > log; tail log",
        "make -j4 check",
        "make -j $(nproc) check",
        "go test -v -count=1 -timeout 5m ./...",
        "git add -A && git commit -m anything",
        "git -C lib push -u origin main",
        "npx vitest run --reporter=dot",
        "ruff check .",
    ],
)
def test_a_task_run_whole_has_no_variant(command):
    assert (find(command).form, find(command).is_memorable) == ("", True)


@pytest.mark.parametrize(
    "commands",
    [
        ["pytest", "pytest tests/test_x.py", "pytest tests/test_y.py", "pytest -k x", "pytest -h"],
        ["pytest", "cd api && pytest", "for i in 1 2; do pytest; done"],
        ["go test ./...", "go test", "go test -run X ./pkg", "go test -race ./..."],
        ["make test", "make fmt && make lint && make test", "make lint; make test", "make -n test"],
        ["git commit -m a", "git commit --no-verify -m a", "git commit --dry-run"],
        ["npm test", "npm test -- a.test.js", "npm test --help"],
    ],
)
def test_runs_that_do_other_work_have_other_variants(commands):
    assert len({name(command) for command in commands}) == 1
    assert len({find(command).form for command in commands}) == len(commands)


def test_a_value_that_is_looked_up_is_no_work():
    assert name("ROOT=$(go env GOROOT) && git commit") == "git commit"
    assert find("n=$(make -s print-name); make test").form == ""


def test_narrowed_runs_compare_with_their_like():
    assert find("pytest a.py -v | tail").form == find("python -m pytest a.py").form


@pytest.mark.parametrize(
    "command",
    [
        "sleep 300",
        "ls -la",
        "git status",
        "tail -f log",
        "npm run dev",
        "npm run test:watch",
        "jest --watch",
        "tsc -w",
        "docker compose up",
        "uvicorn app:app",
        "python -c 'print(1)'",
        "python -m http.server",
        "node a.js",
        "bash a.sh",
        "go run .",
        "bun run a.ts",
        "pytest &",
        "pytest 'unclosed",
    ],
)
def test_some_durations_say_nothing_of_the_next_run(command):
    assert find(command).is_memorable is False


def test_a_secret_anywhere_but_in_the_place_of_a_program_or_task_is_not_kept():
    names = {each: name(each) for each in [*commands_with_secrets(), *tasks_with_secrets()]}
    assert [command for command, kept in names.items() if SECRET in (kept or "")] == []
    assert {"make check", "git push", "npm run build", "pytest", "tool"} <= set(names.values())


def test_a_script_too_long_to_weigh_has_no_task():
    assert name("make; " * 1000) is None
    assert name("env " * 1000 + "make") is None
