# shellcheck shell=bash
# What the scripts that run a benchmark share: which program, with which flags, into which folder.

# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/setup.sh"
# shellcheck source=scripts/user_file.sh
source "$scripts/user_file.sh"

# read_call [FILE] [FLAG...] [-- COMPILER FLAG...]: sets $file, $flags and $compiler_flags.
read_call() {
  local word previous=''
  file='' flags=()
  while (($#)); do
    word=$1
    shift
    [[ $word != -- ]] || break
    # A word that is no flag is the file, unless it is the value of the flag before it.
    if [[ $word != -* && ($previous != --* || $previous == *=* || -f $word && $word != *.json) ]]; then
      [[ -z $file ]] || fail "takes one file, but got '$file' and '$word'; name the other sources after --"
      [[ -f $word ]] || fail "there is no file '$word'"
      file=$(readlink -f "$word")
    else
      flags+=("$word")
    fi
    previous=$word
  done
  compiler_flags=("$@")
  [[ -n $file || $# == 0 ]] ||
    fail "flags after -- are for compiling your file; name it before the --, or set CUDAFLAGS"
}

# with_lock FOLDER COMMAND...: runs the command, while other runs wait to build in that folder.
with_lock() {
  local lock
  mkdir -p "$1" || fail "cannot write to $1; set LAYOUTBENCH_BUILD to a folder of yours"
  exec {lock}>"$1/.lock"
  flock "$lock"
  "${@:2}"
  # Closing would not do while a daemon that the build started, such as sccache, has it open too.
  flock -u "$lock"
  exec {lock}>&-
}

# For what all runs share. The tasks of an array job all set up and build at once.
with_build_lock() { with_lock "$build" "$@"; }

build_own() {
  configure
  build_target "$1"
}

# Sets $program, which it builds. Descriptors 7 and 8 are the locks on results, which a daemon that
# the build starts would keep after the run.
build_program() {
  if [[ -n $file ]]; then
    with_build_lock build_user_file
  elif [[ -n $prefix ]]; then
    program=$prefix/bin/layoutbench
  else
    with_build_lock build_own layoutbench
    program=$build/layoutbench
  fi
} 7>&- 8>&-

# flag_value NAME: prints the value of that flag in $flags, or fails if it is not there.
flag_value() {
  local i status=1 value
  for i in "${!flags[@]}"; do
    case ${flags[i],,} in
    "$1"=*) value=${flags[i]#*=} status=0 ;;
    "$1") value=${flags[i + 1]:-} status=0 ;;
    esac
  done
  printf '%s' "${value:-}"
  return $status
}

has_flag() { flag_value "$1" >/dev/null; }

measures() {
  ! { has_flag --help || has_flag -h || has_flag --version || has_flag --benchmark_list_tests; }
}

# Hands over to the program if the call measures nothing, and stops on a wrong call.
check_call() {
  measures || exec "$program" "${flags[@]}"
  "$program" --benchmark_out=unused.json "${flags[@]}" --benchmark_list_tests >/dev/null || exit
}

# Keeps other runs out of $folder until this one ends.
claim_folder() {
  [[ -d $folder && -w $folder ]] ||
    fail "cannot write to $folder; name a folder of yours in --benchmark_out or LAYOUTBENCH_RESULTS"
  exec 8>>"$folder/.layoutbench.lock"
  flock -n 8 ||
    fail "another run is writing to $folder; wait for it, or name another folder in" \
      "--benchmark_out or LAYOUTBENCH_RESULTS"
}

# own_folder NAME: sets $folder to results/NAME, and claims it.
own_folder() {
  folder=$(results_folder)/$1
  mkdir -p "$folder" || fail "cannot write to $folder; set LAYOUTBENCH_RESULTS to a folder of yours"
  claim_folder
}

# Moves what $folder holds to results/earlier.
clear_folder() {
  local earlier
  [[ $(ls -A "$folder") != .layoutbench.lock ]] || return 0
  mkdir -p "${folder%/*}/earlier"
  earlier=$(mktemp -d "${folder%/*}/earlier/$(date -r "$folder" +%Y%m%d-%H%M%S)-XXX")
  chmod --reference="$folder" "$earlier"
  find "$folder/" -mindepth 1 -maxdepth 1 ! -name .layoutbench.lock -exec mv -t "$earlier" {} +
  say "The previous run is now in $earlier"
}

results_folder() {
  local default=$root/results
  [[ -z $prefix ]] || default=$PWD/results
  printf '%s' "${LAYOUTBENCH_RESULTS:-$default}"
}
