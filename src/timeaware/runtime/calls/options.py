"""Steps over a program's options, without ever taking an option's value for what follows."""

from __future__ import annotations

# For each program: the options that take a value, and those that take none.
NODE = "--silent --if-present --workspaces --yes --no-install --quiet --verbose -s -y -q"
UV = (
    "--with --from --python --project --directory --package --group --extra --env-file -p",
    "--frozen --locked --no-sync --no-project --all-extras --all-groups --dev --no-dev --active "
    "--isolated --offline --quiet -q",
)
GRADLE = ("-p -x -P -D --console", "--no-daemon --offline --quiet --info --stacktrace -q -i")
MAVEN = ("-f -pl -P -D -T -s", "-q -B -U -o -am -ntp --batch-mode --quiet")
TIMEOUT = ("--signal --kill-after -s -k", "--foreground --preserve-status -v")
DOCKER = (
    "--context --env --env-file --file --profile --project-name --user --volume --workdir "
    "-H -e -f -p -u -v -w",
    "--no-deps --rm -T -i -t",
)
KNOWN = {
    "arch": ("-arch", "-arm64 -arm64e -x86_64"),
    "bun": ("--cwd --filter -F", f"{NODE} --bun --watch --hot"),
    "bunx": ("--package -p", f"{NODE} --bun"),
    "cargo": ("--color -C -Z", "--locked --offline --frozen --quiet -q -v"),
    "docker": DOCKER,
    "docker-compose": DOCKER,
    "env": ("--unset -u", "--ignore-environment -i"),
    "gh": ("--repo -R", ""),
    "git": ("--git-dir --work-tree -C -c", "--no-pager --no-optional-locks -P"),
    "go": ("-C", ""),
    "gradle": GRADLE,
    "gradlew": GRADLE,
    "gtimeout": TIMEOUT,
    "just": ("--justfile --working-directory -f -d", "--quiet --verbose --dry-run -q -v -n"),
    "ionice": ("-c -n", ""),
    "kubectl": ("--namespace --context -n", ""),
    "make": (
        "--directory --file -C -f -I -o -W",
        "--jobs --silent --keep-going --always-make --dry-run --no-print-directory -j -s -k -B -n",
    ),
    "mise": ("--cd --jobs --env -C -j -E", "--quiet --verbose --force --dry-run -q -v -f -n"),
    "mvn": MAVEN,
    "mvnw": MAVEN,
    "nice": ("-n", ""),
    "npm": ("--prefix --workspace --loglevel -w", NODE),
    "npx": ("--package -p", NODE),
    "pnpm": ("--filter --dir -F -C", f"{NODE} --recursive --parallel -r -w"),
    "poetry": ("--directory -C", "--quiet -q"),
    "python": ("-X -W", "-u -B -I -E -O -s -S -b -3"),
    "stdbuf": ("-i -o -e", ""),
    "sudo": ("--user -u -g", "--preserve-env -E -H -n"),
    "time": ("-f -o", "-p -v -l"),
    "timeout": TIMEOUT,
    "uv": UV,
    "uvx": UV,
    "wsl": ("--distribution --user --cd -d -u", "--exec -e"),
    "xcrun": ("--sdk --toolchain -sdk", ""),
    "xvfb-run": ("-s -n", "--auto-servernum -a"),
    "yarn": ("--cwd", NODE),
}


def skip(program: str, words: list[str], place: int = 0) -> int:
    """The index of the next word that is neither a known option nor such an option's value."""
    while place < len(words) and words[place].startswith(("-", "+")):
        word = words[place]
        with_value, without = map(str.split, KNOWN.get(program, ("", "")))
        if any(each.endswith("=") for each in words[place : place + 1 + (word in with_value)]):
            break  # The next word is most likely a value, typed with a space after its `=`.
        if word in with_value:
            place += 2
        elif word in ("-j", "--jobs") and _is_number("".join(words[place + 1 : place + 2])):
            place += 2  # -j may or may not be followed by a number.
        elif word in without or _stands_alone(word, with_value, without):
            place += 1
        else:
            break
    return min(place, len(words))


def takes_no_value(program: str, word: str) -> bool:
    """Whether the word is options that are known to take none, or only a count as in `-j8`."""
    without = KNOWN.get(program, ("", ""))[1].split()
    letters = word.rstrip("0123456789")[1:] if word.startswith("-") else "?"
    return word in without or word.isdigit() or all(f"-{each}" in without for each in letters)


def _is_number(word: str) -> bool:
    return word.isdigit() or word.startswith("$")


def _stands_alone(word: str, with_value: list[str], without: list[str]) -> bool:
    if word.startswith("--"):
        return word == "--" or "=" in word
    if word.startswith("+") or word[:2] in with_value:  # `+nightly`, `-Clib`
        return True
    return all(f"-{letter}" in without for letter in word[1:].rstrip("0123456789"))
