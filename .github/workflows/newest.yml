name: Newest

# Agents and libraries change without us, so this runs whether or not our code did.
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Install Hermes as its makers advise
        shell: bash
        run: |
          curl -fsSL https://hermes-agent.nousresearch.com/install.sh | bash -s -- --non-interactive
          echo "TIMEAWARE_HERMES=$HOME/.local/bin/hermes" >>"$GITHUB_ENV"
      - name: A real session on the newest of each agent
        if: ${{ !cancelled() }}
        run: sudo --preserve-env=GITHUB_ACTIONS,TIMEAWARE_HERMES env "PATH=$PATH" .ci/run newest
      - name: The newest libraries need no compiler
        if: ${{ !cancelled() }}
        run: sudo env "PATH=$PATH" .ci/run wheels
