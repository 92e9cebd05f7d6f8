#pragma once

// The instructions of PTX 9.0, by their first word. In each, only the first operand is written, and
// global memory is reached only through an operand in square brackets. An instruction of a later
// version may be added here once both are known to hold for it.

#include <set>
#include <string_view>

namespace layoutbench::detail::ptx {

inline bool uses_texture(std::string_view opcode) {
  static const std::set<std::string_view> opcodes = {"suld", "suq",  "sured", "sust",
                                                     "tex",  "tld4", "txq"};
  return opcodes.contains(opcode);
}

inline bool is_known_opcode(std::string_view opcode) {
  // clang-format off
  static const std::set<std::string_view> opcodes = {
      "abs", "activemask", "add", "addc", "alloca", "and", "applypriority", "atom", "bar",
      "barrier", "bfe", "bfi", "bfind", "bmsk", "bra", "brev", "brkpt", "brx", "call", "clz",
      "cnot", "copysign", "cos", "cp", "createpolicy", "cvt", "cvta", "discard", "div", "dp2a",
      "dp4a", "elect", "ex2", "exit", "fence", "fma", "fns", "getctarank", "griddepcontrol",
      "isspacep", "istypep", "ld", "ldmatrix", "ldu", "lg2", "lop3", "mad", "mad24", "madc",
      "mapa", "match", "max", "mbarrier", "membar", "min", "mma", "mov", "movmatrix", "mul",
      "mul24", "nanosleep", "neg", "not", "or", "pmevent", "popc", "prefetch", "prefetchu",
      "prmt", "rcp", "red", "redux", "rem", "ret", "rsqrt", "sad", "selp", "set", "setmaxnreg",
      "setp", "shf", "shfl", "shl", "shr", "sin", "slct", "sqrt", "st", "stackrestore",
      "stacksave", "stmatrix", "sub", "subc", "szext", "tanh", "testp", "trap", "vabsdiff",
      "vabsdiff2", "vabsdiff4", "vadd", "vadd2", "vadd4", "vavrg2", "vavrg4", "vmad", "vmax",
      "vmax2", "vmax4", "vmin", "vmin2", "vmin4", "vote", "vset", "vset2", "vset4", "vshl",
      "vshr", "vsub", "vsub2", "vsub4", "wgmma", "wmma", "xor"};
  // clang-format on
  return opcodes.contains(opcode) || uses_texture(opcode);
}

}  // namespace layoutbench::detail::ptx
