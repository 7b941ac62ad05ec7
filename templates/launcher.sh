#!/bin/sh
# The timeaware launcher, version 1. `timeaware setup` writes it again whenever it differs.
python=@PYTHON@
[ -f "$python" ] && [ -x "$python" ] || @FALLBACK@ || exit 0
case $0 in */*) install=${0%/*} ;; *) install=. ;; esac
exec "$python" -I -S -B -c @START@ "$install" @COPY@ "$@"
