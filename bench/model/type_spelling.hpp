#pragma once

#include <string>
#include <typeinfo>

namespace layoutbench::detail {

/// The C++ text of a mangled symbol or type; any other text as it is.
std::string demangled(const char* symbol);
/// How the file that defines a type can spell it.
std::string type_spelling(const std::type_info& type);
/// A type's or a function's name without scopes, template arguments and parameters. It is empty for
/// a lambda.
std::string bare_name(std::string_view spelling);

}  // namespace layoutbench::detail
