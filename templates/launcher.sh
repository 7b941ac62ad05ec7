#!/bin/sh
# The timeaware launcher, version 1. `timeaware setup` writes it again whenever it differs.
# Written by timeaware @RELEASE@.
python=@PYTHON@
folders=@FOLDERS@ # where to look if that one has gone

is_found() {
  # Apple's stub opens a dialog, or fails, if the developer tools are absent or unlicensed.
  if [ "$python" = @STUB@ ]; then
    for python in @BEHIND_STUB@; do [ -x "$python" ] && break; done
  fi
  # A relative path would be a file of whichever project the agent is in.
  case $python in /* | ?:* | \\\\*) [ -f "$python" ] && [ -x "$python" ] ;; *) return 1 ;; esac
}

until is_found; do
  [ -n "$folders" ] || exit 0
  python=${folders%%:*}/python3 folders=${folders#*:}
done
case $0 in */*) install=${0%/*} ;; *) install=. ;; esac
exec "$python" -I -S -c @START@ "$install" @COPY@ "$@"
