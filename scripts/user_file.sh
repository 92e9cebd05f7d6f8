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

# Sorts $compiler_flags into more sources, and the flags of nvcc, of the compiler for .c and .cpp
# files, and of the linker. All run in another folder.
export_compiler_flags() {
  local word flag compile='' host='' link='' sources=''
  set -- "${compiler_flags[@]}"
  while (($#)); do
    flag='' word=$1
    shift
    case $word in
    -[DILUl] | -isystem | -include | -Xcompiler | -Xlinker)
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
    :[!-]*.cu | :[!-]*.c | :[!-]*.cc | :[!-]*.cpp | :[!-]*.cxx)
      [[ -f $word ]] || fail "there is no file '$word'"
      [[ $word -ef $file ]] || sources+=$word$'\n'
      ;;
    -I:*) compile+=$(quote_word "-I$word") ;;
    *) compile+=${flag:+$flag }$(quote_word "$word") ;;
    esac
    case $flag:$word in
    -I:* | -isystem:* | -include:* | -[DU]:* | :-[DUO]?*) host+=${flag:+$flag }$(quote_word "$word") ;;
    -Xcompiler:* | :-Xcompiler=*) host+="$(tr , ' ' <<<"${word#-Xcompiler=}") " ;;
    esac
    [[ $word != *-fopenmp* ]] || link+='-fopenmp '
  done
  [[ $compile$link$sources != *['$#;']* ]] ||
    fail "CMake cannot pass on a flag with \$, # or ; in it; put that definition into the file"
  export LAYOUTBENCH_COMPILE_FLAGS=$compile LAYOUTBENCH_HOST_FLAGS=$host \
    LAYOUTBENCH_LINK_FLAGS=$link LAYOUTBENCH_SOURCES=$sources
}

will_use_gpu() {
  local backend
  backend=$(flag_value --backend) || true
  [[ ${backend,,} != *host* && ${CUDA_VISIBLE_DEVICES-0} == [!-]* ]] && has_gpu
}

# Sets $program, and $configure_user for a search. Only the user's files are compiled.
build_user_file() {
  local folder package=$build toolchain=() settings python
  # The build reads these too, whenever it has CMake configure again.
  export LAYOUTBENCH_FILE=$file
  export_compiler_flags
  find_python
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
    "$LAYOUTBENCH_LINK_FLAGS" "$LAYOUTBENCH_SOURCES" "${CUDAFLAGS:-}" "${CXXFLAGS:-}" \
    "${LDFLAGS:-}" "$(command -v "$python")" | cksum | cut -d' ' -f1)
  configure_user=(cmake --fresh "${toolchain[@]}" -S "$root/cmake/user" -DCMAKE_BUILD_TYPE=Release
    -Dlayoutbench_DIR="$package")
  if [[ ! -f $folder/configured ]]; then
    quietly "${configure_user[@]}" -B "$folder" \
      -Dlauncher="$(command -v "$python");$root/python/layoutbench/build/compile_if_changed.py" ||
      cmake_failed
    touch "$folder/configured"
  fi
  # So the build asks the launcher about each source, whatever the dates of the user's files.
  touch -c "$folder"/workload.cu "$folder"/source_*
  say "Compiling $file"
  if ! stoppable cmake --build "$folder" >"$folder/log" 2>&1; then
    "$python" "$root/python/layoutbench/build/explain_errors.py" "$folder/log" >&2
    fail "$file does not compile; the first error above says why"
  fi
  # A warning often means that the kernel is not what its author thinks. Progress lines are left out.
  if grep -q warning "$folder/log"; then
    grep -vE '^(\[ *[0-9]+(%|/[0-9]+)\]|-- )' "$folder/log" >&2
  fi
  program=$folder/workload
}
