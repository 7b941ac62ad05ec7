#!/bin/sh
# A system install as one archive, for hosts with no pip or only Python 3.9. See docs/fleets.md.
#
#   archive.sh pack POLICY ARCHIVE   once, where the package is installed
#   archive.sh unpack ARCHIVE        as root on each host: installs, upgrades, repairs or goes back
#   archive.sh check                 exits 3 if a file differs from the archive's, and lists them
#   archive.sh remove                as root
set -eu
umask 022
own=/usr/local/share/timeaware
list=$own/archive-v1.list # a line for each file: checksum, size and path

pack() {
  timeaware setup --policy "$1" --scope system --root "$stage" --yes
  cp "$0" "$stage$own/archive.sh"
  # The runtime first and the agents' files last, so that nothing names what is not there yet.
  files=$(cd "$stage" && find ".$own"/runtime-* -type f ! -name '*.pyc' | LC_ALL=C sort &&
    find . -type f ! -path ".$own/runtime-*" | LC_ALL=C sort -r)
  printf '%s\n' "$files" | while read -r path; do
    printf '%s %s\n' "$(cksum <"$stage/$path")" "${path#.}"
  done >"$stage$list"
  # No folders: unpacked by a plain tar, they would change the mode of the host's own.
  (cd "$stage" && find . -type f | tar -czf - --owner=0 --group=0 --numeric-owner -T -) >"$2"
}

unpack() {
  tar -xzf "$1" --no-same-owner -C "$stage"
  try_runtime
  while read -r sum size path; do
    is_ours "$path" || matches "$sum $size" "$path" || [ ! -e "$path" ] ||
      fail "$path is this host's own, so nothing was changed. Use the package here, which merges."
  done <"$stage$list"
  while read -r sum size path; do
    matches "$sum $size" "$path" || put "$path"
  done <"$stage$list"
  if [ -f "$list" ]; then
    cut -d ' ' -f 3- "$stage$list" >"$stage/wanted"
    cut -d ' ' -f 3- "$list" | grep -vxFf "$stage/wanted" | while read -r path; do take "$path"; done
  fi
  for runtime in "$own"/runtime-*; do
    [ -d "$stage$runtime" ] || rm -rf "$runtime"
  done
  cmp -s "$stage$list" "$list" || put "$list"
  "$python" -I -S -B "$own"/runtime-*/timeaware_runtime/bundle.py
}

check() {
  [ -f "$list" ] || { echo "No archive is installed." && exit 3; }
  code=0
  while read -r sum size path; do
    matches "$sum $size" "$path" || { printf 'differs: %s\n' "$path" && code=3; }
  done <"$list"
  exit "$code"
}

remove() {
  [ -f "$list" ] || exit 0
  cut -d ' ' -f 3- "$list" | grep -v "^$own/" | while read -r path; do take "$path"; done
  rm -rf "$own"
  echo "Each user's ledgers and settings stay, in ~/.local/state/timeaware and ~/.config/timeaware."
}

# Before anything is replaced, so that a bad archive leaves the old install working.
try_runtime() {
  [ -f "$stage$list" ] || fail "this is not an archive that archive.sh packed."
  eval "$(grep '^python=' "$stage$own/timeaware-hook")"
  sh "$stage$own/timeaware-hook" config --scope system </dev/null | grep -q . ||
    fail "its runtime does not run on $python, so nothing was changed."
}

matches() { [ -f "$2" ] && [ "$(cksum <"$2")" = "$1" ]; }

# By its name, or else since it is just as we put it. A file such as hooks.json may be shared.
is_ours() {
  case $1 in *timeaware*) return 0 ;; esac
  [ -f "$1" ] && [ ! -L "$1" ] && grep -qsxF "$(cksum <"$1") $1" "$list"
}

put() {
  mkdir -p "${1%/*}"
  cp "$stage$1" "$1.timeaware-tmp"
  mv -f "$1.timeaware-tmp" "$1"
  printf 'wrote: %s\n' "$1"
}

take() {
  if ! is_ours "$1"; then
    [ ! -e "$1" ] || printf 'kept, since it has been edited: %s\n' "$1" >&2
    return 0
  fi
  rm -f "$1"
  printf 'removed: %s\n' "$1"
  folder=${1%/*}
  while ! is_systems "$folder" && rmdir "$folder" 2>/dev/null; do folder=${folder%/*}; done
}

is_systems() {
  case $1 in /etc | /var/lib | /usr/local/share | "/Library/Application Support") return 0 ;; esac
  return 1
}

fail() { printf 'timeaware: %s\n' "$1" >&2 && exit 1; }

case ${1-}:$# in
  pack:3 | unpack:2 | check:1 | remove:1)
    stage=$(mktemp -d)
    trap 'rm -rf "$stage"' EXIT
    "$@"
    ;;
  *) echo "Usage: archive.sh pack POLICY ARCHIVE | unpack ARCHIVE | check | remove" >&2 && exit 2 ;;
esac
