#!/bin/sh
# Claude Code's timeaware plugin put this here for the skill's queries. `timeaware setup` replaces it.
queries=$(dirname "$0")/plugin-queries
[ ! -f "$queries" ] || exec sh "$queries" "$@"
