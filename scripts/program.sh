# shellcheck shell=bash
# What the scripts that run a benchmark share: which program, with which flags, into which folder.

# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/setup.sh"

# Builds the program for one file of workloads. Nothing but that file is compiled.
build_user_file() {
  local file=$1 folder output package=$build
  if [[ -n $prefix ]]; then
    ensure_build_tools
    ensure_libraries "${linked_libraries[@]}"
    package=$prefix/lib/cmake/layoutbench
  else
    configure
    build_target layoutbench_bench
  fi
  folder=$build/user/$(cksum <<<"$package $file" | cut -d' ' -f1)
  # The build reads it too, whenever it has CMake configure again.
  export LAYOUTBENCH_FILE=$file
  if [[ ! -f $folder/configured ]]; then
    quietly cmake --fresh -S "$root/cmake/user" -B "$folder" \
      -DCMAKE_BUILD_TYPE=Release -Dlayoutbench_DIR="$package" || fail "CMake failed; see above"
    touch "$folder/configured"
  fi
  say "Compiling $file"
  if ! output=$(cmake --build "$folder" 2>&1); then
    say "$output"
    fail "$file does not compile; the first error above says why"
  fi
  # A warning often means that the kernel is not what its author thinks. Progress lines are left out.
  if [[ $output == *warning* ]]; then
    grep -vE '^(\[ *[0-9]+(%|/[0-9]+)\]|-- )' <<<"$output" >&2
  fi
  program=$folder/workload
}

# prepare_program [FILE] [FLAG...]: sets $program, which it builds, and $flags.
prepare_program() {
  local file='' word previous=''
  flags=()
  for word; do
    # A word that is no flag is the file, unless it is the value of the flag before it.
    if [[ $word != -* && ($previous != --* || $previous == *=* || -f $word && $word != *.json) ]]; then
      [[ -z $file ]] || fail "takes one file, but got '$file' and '$word'; #include one in the other"
      [[ -f $word ]] || fail "there is no file '$word'"
      file=$(readlink -f "$word")
    else
      flags+=("$word")
    fi
    previous=$word
  done
  mkdir -p "$build" || fail "cannot write to $build; set LAYOUTBENCH_BUILD to a folder of yours"
  # The tasks of an array job all come here at once.
  exec 9>"$build/.lock"
  flock 9
  if [[ -n $file ]]; then
    build_user_file "$file"
  elif [[ -n $prefix ]]; then
    program=$prefix/bin/layoutbench
  else
    configure
    build_target layoutbench
    program=$build/layoutbench
  fi
  exec 9>&-
}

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

# Hands over to the program if the call measures nothing, and stops on a wrong call.
check_call() {
  if has_flag --help || has_flag -h || has_flag --version || has_flag --benchmark_list_tests; then
    exec "$program" "${flags[@]}"
  fi
  "$program" --benchmark_out=unused.json "${flags[@]}" --benchmark_list_tests >/dev/null || exit
}

# new_folder NAME: sets $folder to results/NAME, after moving what it held to results/earlier.
new_folder() {
  folder=$(results_folder)/$1
  if [[ -n $(ls -A "$folder" 2>/dev/null) ]]; then
    local earlier
    mkdir -p "${folder%/*}/earlier"
    earlier=$(mktemp -d "${folder%/*}/earlier/$(date -r "$folder" +%Y%m%d-%H%M%S)-XXX")
    mv -T "$folder" "$earlier"
    say "The previous run is now in $earlier"
  fi
  mkdir -p "$folder" || fail "cannot write to $folder; set LAYOUTBENCH_RESULTS to a folder of yours"
}

results_folder() {
  local default=$root/results
  [[ -z $prefix ]] || default=$PWD/results
  printf '%s' "${LAYOUTBENCH_RESULTS:-$default}"
}
