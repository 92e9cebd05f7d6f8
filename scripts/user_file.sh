# shellcheck shell=bash
# shellcheck disable=SC2154,SC2034  # program.sh sources this file and shares its variables
# Builds the program for a user's file of workloads, with the user's compiler flags.

# Prints a word and a space, quoted for a shell if it needs that.
quote_word() {
  if [[ $1 =~ ^[a-zA-Z0-9_=,./:+@%-]+$ ]]; then
    printf '%s ' "$1"
  else
    printf "'%s' " "${1//\'/\'\\\'\'}"
  fi
}

# Sorts $compiler_flags into those of the compiler and of the linker, which run in another folder.
export_compiler_flags() {
  local word flag compile='' link=''
  set -- "${compiler_flags[@]}"
  while (($#)); do
    flag='' word=$1
    shift
    case $word in
    -[ILl] | -isystem | -include | -Xcompiler | -Xlinker)
      (($#)) || fail "'$word' needs a value"
      flag=$word word=$1
      shift
      ;;
    -lineinfo) ;;
    -[ILl]?*) flag=${word:0:2} word=${word:2} ;;
    esac
    if [[ $word != /* && ($flag =~ ^-(I|L|isystem|include)$ || -z $flag) && -e $word ]]; then
      word=$PWD/$word
    fi
    case $flag:$word in
    -l:*) link+=$(quote_word "-l$word") ;;
    -L:*) link+=$(quote_word "-L$word")$(quote_word "-Wl,-rpath,$word") ;;
    -Xlinker:*) link+=$(quote_word "-Wl,$word") ;;
    :-Wl,* | :/*.[ao] | :/*.so | :/*.so.*) link+=$(quote_word "$word") ;;
    -I:*) compile+=$(quote_word "-I$word") ;;
    *) compile+=${flag:+$flag }$(quote_word "$word") ;;
    esac
    [[ $word != *-fopenmp* ]] || link+='-fopenmp '
  done
  [[ $compile$link != *['$#;']* ]] ||
    fail "CMake cannot pass on a flag with \$, # or ; in it; put that definition into the file"
  export LAYOUTBENCH_COMPILE_FLAGS=$compile LAYOUTBENCH_LINK_FLAGS=$link
}

will_use_gpu() {
  local backend
  backend=$(flag_value --backend) || true
  [[ ${backend,,} != *host* && ${CUDA_VISIBLE_DEVICES-0} == [!-]* ]] && has_gpu
}

# Sets $program, and $configure_user for a search. Nothing but $file is compiled.
build_user_file() {
  local folder package=$build toolchain=() settings
  # The build reads these too, whenever it has CMake configure again.
  export LAYOUTBENCH_FILE=$file
  export_compiler_flags
  if will_use_gpu; then
    LAYOUTBENCH_COMPILE_FLAGS+='-DLAYOUTBENCH_DETAIL_GPU_ONLY '
  fi
  if [[ -n $prefix ]]; then
    ensure_build_tools
    ensure_libraries "${linked_libraries[@]}"
    package=$prefix/lib/cmake/layoutbench
    settings=$(chosen_compilers && command -v nvcc) || true
  else
    configure
    build_target layoutbench_bench
    toolchain=(-C "$build/toolchain.cmake")
    settings=$(cat "$build"/{toolchain,layoutbenchConfig}.cmake)
  fi
  # CMake reads these only when it first configures, so other settings get another folder.
  folder=$build/user/$(printf '%s\n' "$package" "$file" "$settings" "$LAYOUTBENCH_COMPILE_FLAGS" \
    "$LAYOUTBENCH_LINK_FLAGS" "${CUDAFLAGS:-}" "${CXXFLAGS:-}" "${LDFLAGS:-}" | cksum | cut -d' ' -f1)
  configure_user=(cmake --fresh "${toolchain[@]}" -S "$root/cmake/user" -DCMAKE_BUILD_TYPE=Release
    -Dlayoutbench_DIR="$package")
  if [[ ! -f $folder/configured ]]; then
    quietly "${configure_user[@]}" -B "$folder" || cmake_failed
    touch "$folder/configured"
  fi
  say "Compiling $file"
  if ! stoppable cmake --build "$folder" >"$folder/log" 2>&1; then
    cat "$folder/log" >&2
    fail "$file does not compile; the first error above says why"
  fi
  # A warning often means that the kernel is not what its author thinks. Progress lines are left out.
  if grep -q warning "$folder/log"; then
    grep -vE '^(\[ *[0-9]+(%|/[0-9]+)\]|-- )' "$folder/log" >&2
  fi
  program=$folder/workload
}
