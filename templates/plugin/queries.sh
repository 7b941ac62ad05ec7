#!/bin/sh
# Leads a query to Claude Code's timeaware plugin, version 1.
launcher=@LAUNCHER@
# A hook entry that names the launcher, as a project's may, stays as silent as it was without one.
case $1 in @COMMANDS@ | -h | --help | '') ;; *) exit 0 ;; esac
[ -f "$launcher" ] && exec sh "$launcher" "$@"
echo "timeaware: the plugin that wrote $0 has been removed." >&2
exit 1
