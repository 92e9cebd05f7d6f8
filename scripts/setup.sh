# shellcheck shell=bash
# Finds a Python for the commands, which install all else that is missing.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

# launch MODULE FUNCTION [WORD...]: replaces this script by that function, which reads the words.
launch() {
  local python
  for python in python3 python3.{19..10}; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
      exec "$python" "$root/scripts/launch.py" "$1" "$2" "$0" "${@:3}"
    fi
  done
  echo "${0##*/}: needs Python 3.10 or later; install one as python3 or under a name like python3.12" >&2
  exit 2
}
