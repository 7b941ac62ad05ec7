#!/bin/sh
# A system install as one archive, for hosts with no pip or only Python 3.9.
# See docs/teams-and-fleets.md.
#
#   archive.sh pack POLICY ARCHIVE   once, where the package is installed
#   archive.sh unpack ARCHIVE        as root on each host: installs, upgrades or repairs
#   archive.sh check                 exits 3 if users would get no notes, and says why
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
  case $(tar --version) in
    *bsdtar*) as_root="--uid 0 --gid 0" ;;
    *) as_root="--owner=0 --group=0" ;;
  esac
  export COPYFILE_DISABLE=1 # Or macOS' tar adds a ._ file for each one with attributes.
  # No folders: unpacked by a plain tar, they would change the mode of the host's own.
  (cd "$stage" && find . -type f | tar -czf - $as_root --numeric-owner -T -) >"$2"
}

unpack() {
  tar -xzf "$1" --no-same-owner -C "$stage"
  try_runtime
  refuse_to_go_back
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
  closed | while read -r path; do
    case $path in *timeaware*) [ -L "$path" ] || chmod go+rX "$path" ;; esac
  done
  # Running the runtime also compiles it.
  found=$(faults)
  [ -z "$found" ] || fail "it is unpacked, but users get no notes. $found"
}

check() {
  [ -f "$list" ] || { echo "No archive is installed." && exit 3; }
  found=$(faults && unlocked_users)
  [ -z "$found" ] || { printf '%s\n' "$found" && exit 3; }
  echo "Wired for this machine, and no other agent is:" $(ls "$own/users")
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
  runs "$stage$own" ||
    fail "its runtime does not run on $(python_of "$stage$own"), so nothing was changed."
}

refuse_to_go_back() {
  ours=$(release_of "$stage$own") theirs=$(release_of "$own")
  latest=$(printf '%s\n' "$ours" "$theirs" | sort -t . -k 1,1n -k 2,2n -k 3,3n | tail -n 1)
  [ "$latest" = "$ours" ] || fail "$theirs is installed and this is $ours, so nothing was changed. \
To go back, first run: sh $own/archive.sh remove"
}

faults() {
  while read -r sum size path; do
    matches "$sum $size" "$path" || printf 'differs: %s\n' "$path"
  done <"$list"
  closed | sed 's/^/other users cannot read: /'
  runs "$own" || printf 'the runtime does not run on: %s\n' "$(python_of "$own")"
}

# Root reads everything, so the modes must tell what a user could not.
closed() {
  find "$own" ! -perm -004 -o -type d ! -perm -001
  { cut -d ' ' -f 3- "$list" | grep -v "^$own/"; echo "${own%/*}"; python_of "$own"; } |
    while read -r path; do
      while [ "${path#/}" != "$path" ]; do
        find -H "$path" -prune \( -type d ! -perm -001 -o ! -type d ! -perm -004 \) 2>/dev/null || :
        path=${path%/*}
      done
    done | sort -u
}

# Only the first release's runtime has that file, and only that one knows no locks.
unlocked_users() {
  grep -qs '"locked"' "$own/config.json" || return 0
  { grep -v '^#' /etc/passwd | cut -d : -f 6; printf '%s\n' /home/* /Users/*; } | sort -u |
    while read -r home; do
      install=$home/.local/share/timeaware
      [ -f "$install/timeaware-hook" ] || continue
      runtime=$(grep -so 'runtime-[0-9a-f]*' "$install/timeaware-hook" | head -n 1)
      [ ! -f "$install/$runtime/timeaware_runtime/settings_file.py" ] ||
        printf 'hooks of 0.1, which ignore locks: %s\n' "$install"
    done
}

runs() { sh "$1/timeaware-hook" config --scope system </dev/null 2>/dev/null | grep -q .; }

python_of() (
  python=
  eval "$(grep -s '^python=' "$1/timeaware-hook")"
  printf '%s\n' "$python"
)

release_of() { sed -n 's/^# Written by timeaware \(.*\)\.$/\1/p' "$1/timeaware-hook" 2>/dev/null || :; }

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
