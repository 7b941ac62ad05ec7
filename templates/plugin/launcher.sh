#!/bin/sh
# The timeaware plugin's launcher, version 1. Each session writes it again if it differs.
python=@PYTHON@
copy=@COPY@
start='import gc, sys; gc.disable(); sys.path.append(sys.argv.pop(1))
from timeaware_runtime import bundle; bundle.use()
from timeaware_runtime.hook import main; main(sys.argv.pop(1))'
[ -f "$python" ] && [ -x "$python" ] && exec "$python" -I -S -B -c "$start" "$copy" "${copy%/*}" "$@"
