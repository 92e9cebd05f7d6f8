#pragma once

// The preprocessor cuts `Mote<float, 3>, place, speed` at every comma, and cannot see a `>`. But it
// can recognise a first token. A piece that starts with a keyword or a number is no member's name,
// so it and the pieces before it are the type. Other types with commas need parentheses.

#include <layoutbench/layouts/detail/record/macro.hpp>

// clang-format off

// The macro that joins as many pieces as the type has, up to four.
#define LAYOUTBENCH_DETAIL_JOINER(first, ...) LAYOUTBENCH_DETAIL_JOINER_OF(first, __VA_ARGS__, _, _)
#define LAYOUTBENCH_DETAIL_JOINER_OF(a, b, c, d, ...)                                              \
  LAYOUTBENCH_DETAIL_IF(LAYOUTBENCH_DETAIL_OF_TYPE_##d, LAYOUTBENCH_DETAIL_JOIN4,                  \
  LAYOUTBENCH_DETAIL_IF(LAYOUTBENCH_DETAIL_OF_TYPE_##c, LAYOUTBENCH_DETAIL_JOIN3,                  \
  LAYOUTBENCH_DETAIL_IF(LAYOUTBENCH_DETAIL_OF_TYPE_##b, LAYOUTBENCH_DETAIL_JOIN2,                  \
  LAYOUTBENCH_DETAIL_IF(LAYOUTBENCH_DETAIL_IN_PARENS a, LAYOUTBENCH_DETAIL_JOINED,                 \
                        LAYOUTBENCH_DETAIL_JOIN1))))
#define LAYOUTBENCH_DETAIL_IN_PARENS(...) ,

#define LAYOUTBENCH_DETAIL_JOINED(Type, ...)                                                       \
  LAYOUTBENCH_DETAIL_DEFINE(Type, LAYOUTBENCH_DETAIL_TEXT Type, __VA_ARGS__)
#define LAYOUTBENCH_DETAIL_JOIN1(a, ...) LAYOUTBENCH_DETAIL_JOINED((a), __VA_ARGS__)
#define LAYOUTBENCH_DETAIL_JOIN2(a, b, ...) LAYOUTBENCH_DETAIL_JOINED((a, b), __VA_ARGS__)
#define LAYOUTBENCH_DETAIL_JOIN3(a, b, c, ...) LAYOUTBENCH_DETAIL_JOINED((a, b, c), __VA_ARGS__)
#define LAYOUTBENCH_DETAIL_JOIN4(a, b, c, d, ...)                                                  \
  LAYOUTBENCH_DETAIL_JOINED((a, b, c, d), __VA_ARGS__)

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define LAYOUTBENCH_DETAIL_OF_TYPE_bool ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_char ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_short ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_int ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_long ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_signed ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_unsigned ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_float ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_double ,
#define LAYOUTBENCH_DETAIL_OF_TYPE___half ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_true ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_false ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_0 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_1 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_2 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_3 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_4 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_5 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_6 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_7 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_8 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_9 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_10 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_11 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_12 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_13 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_14 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_15 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_16 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_19 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_27 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_32 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_64 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_128 ,
#define LAYOUTBENCH_DETAIL_OF_TYPE_256 ,
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
// clang-format on
