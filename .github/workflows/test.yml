name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.10", "3.x"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install -e ".[test]"
      - run: python -m pytest -q -n auto

  # As a new user would. It sets up the runner's own home, which is thrown away.
  first-use:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      BIN: ${{ matrix.os == 'windows-latest' && '.venv/Scripts' || '.venv/bin' }}
      PYTHON: ${{ matrix.os == 'windows-latest' && 'python' || 'python3' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: The README's first command
        run: |
          "$PYTHON" -m venv .venv && "$BIN/pip" install -q . && "$BIN/timeaware" setup
      - name: The README's second command
        run: |
          "$PYTHON" -m venv .venv && "$BIN/pip" install -q -e '.[test]' && "$BIN/pytest" -q -n auto
      - name: Set up
        if: ${{ !cancelled() }}
        run: |
          mkdir -p ~/.claude
          echo '{"model": "mine"}' | tee "$RUNNER_TEMP/before.json" >~/.claude/settings.json
          "$BIN/timeaware" setup claude --yes
      - name: Run the hook's command as it was written
        if: ${{ !cancelled() }}
        run: |
          command=$(jq -r '.hooks.UserPromptSubmit[0].hooks[0].command' <~/.claude/settings.json | tr -d '\r')
          echo '{"hook_event_name": "UserPromptSubmit", "session_id": "one"}' | sh -c "$command" | grep 'Real time'
          "$BIN/timeaware" doctor claude
      - name: Uninstall
        if: ${{ !cancelled() }}
        run: |
          "$BIN/timeaware" uninstall --purge --yes
          cmp "$RUNNER_TEMP/before.json" ~/.claude/settings.json
          test ! -e ~/.local/share/timeaware

  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install -e ".[lint]" --constraint .ci/lint-versions.txt
      - run: ruff check . && ruff format --check . && mypy
