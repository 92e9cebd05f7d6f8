# shellcheck shell=bash
# shellcheck disable=SC2154  # run.sh sources this file and shares its variables
# The part of run.sh that starts a search. search.py does the rest.

# Takes --search out of $flags, and sets $search_seconds to its budget, or to nothing.
take_search_flag() {
  local others=() flag
  search_seconds=''
  set -- "${flags[@]}"
  while (($#)); do
    case ${1,,} in
    --search=*) search_seconds=${1#*=} ;;
    --search)
      search_seconds=120
      if [[ ${2:--} != -* ]]; then
        shift
        search_seconds=$1
      fi
      ;;
    *)
      others+=("$1")
      shift
      continue
      ;;
    esac
    [[ $search_seconds =~ ^[1-9][0-9]{0,6}$ ]] ||
      fail "--search: '$search_seconds' is not a whole number of seconds, such as --search=300"
    shift
  done
  flags=("${others[@]}")
  [[ -n $search_seconds ]] || return 0
  [[ -n $file ]] || fail "--search needs a file of yours, such as examples/search/agents.cu"
  for flag in --shard --profile --benchmark_format; do
    ! has_flag $flag || fail "a search is many runs, and cannot take $flag; leave one of them out"
  done
}

run_search() {
  # Its programs serve once, and another search may be running on the same file.
  search_build=$(mktemp -d "$build/user/search-XXXXXX") || fail "cannot write to $build/user"
  trap 'rm -rf "$search_build"' EXIT
  quietly "${configure_user[@]}" -B "$search_build" || cmake_failed
  farewell="Stopped. What was measured is kept; run again with --search --resume to go on." \
    stoppable "$python" "$scripts/search.py" --search="$search_seconds" --program="$program" \
    --build="$search_build" "${flags[@]}" --benchmark_out="$result"
}
