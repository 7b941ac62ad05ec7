#!/bin/sh
# The timeaware plugin's launcher, version 1. Each session writes it again if it differs.
python=@PYTHON@
copy=@COPY@
start=@START@
[ -f "$python" ] && [ -x "$python" ] &&
  exec "$python" -I -S -c "$start" "${copy%/*}" "${copy##*/}" "$@"
