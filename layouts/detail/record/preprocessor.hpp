#pragma once

// Lists in the preprocessor. They are halved again and again, and not walked by rescans, which
// would put thousands of lines under each of GCC's errors.

// clang-format off
#define LAYOUTBENCH_DETAIL_BARE(...) __VA_ARGS__
#define LAYOUTBENCH_DETAIL_TEXT(...) #__VA_ARGS__

// `yes` if the probe expands to something with a comma, and otherwise `no`.
#define LAYOUTBENCH_DETAIL_IF(probe, yes, no) LAYOUTBENCH_DETAIL_THIRD(probe, yes, no, )
#define LAYOUTBENCH_DETAIL_THIRD(...) LAYOUTBENCH_DETAIL_THIRD_OF(__VA_ARGS__)
#define LAYOUTBENCH_DETAIL_THIRD_OF(first, second, third, ...) third

// Such a probe, for a list of more than 256.
#define LAYOUTBENCH_DETAIL_PAST_256(...) LAYOUTBENCH_DETAIL_ANY(LAYOUTBENCH_DETAIL_DROP256(__VA_ARGS__))
#define LAYOUTBENCH_DETAIL_ANY(...) __VA_OPT__(,)

// The list without its first 1, 2, 4, ... entries.
#define LAYOUTBENCH_DETAIL_DROP_FIRST(first, ...) __VA_ARGS__
#define LAYOUTBENCH_DETAIL_DROP1(...) LAYOUTBENCH_DETAIL_DROP_FIRST(__VA_ARGS__)
#define LAYOUTBENCH_DETAIL_DROP2(...)                                                              \
  LAYOUTBENCH_DETAIL_DROP1(LAYOUTBENCH_DETAIL_DROP1(__VA_ARGS__))
#define LAYOUTBENCH_DETAIL_DROP4(...)                                                              \
  LAYOUTBENCH_DETAIL_DROP2(LAYOUTBENCH_DETAIL_DROP2(__VA_ARGS__))
#define LAYOUTBENCH_DETAIL_DROP8(...)                                                              \
  LAYOUTBENCH_DETAIL_DROP4(LAYOUTBENCH_DETAIL_DROP4(__VA_ARGS__))
#define LAYOUTBENCH_DETAIL_DROP16(...)                                                             \
  LAYOUTBENCH_DETAIL_DROP8(LAYOUTBENCH_DETAIL_DROP8(__VA_ARGS__))
#define LAYOUTBENCH_DETAIL_DROP32(...)                                                             \
  LAYOUTBENCH_DETAIL_DROP16(LAYOUTBENCH_DETAIL_DROP16(__VA_ARGS__))
#define LAYOUTBENCH_DETAIL_DROP64(...)                                                             \
  LAYOUTBENCH_DETAIL_DROP32(LAYOUTBENCH_DETAIL_DROP32(__VA_ARGS__))
#define LAYOUTBENCH_DETAIL_DROP128(...)                                                            \
  LAYOUTBENCH_DETAIL_DROP64(LAYOUTBENCH_DETAIL_DROP64(__VA_ARGS__))
#define LAYOUTBENCH_DETAIL_DROP256(...)                                                            \
  LAYOUTBENCH_DETAIL_DROP128(LAYOUTBENCH_DETAIL_DROP128(__VA_ARGS__))

// `macro(Name, field)` for each of the first 1, 2, 4, ... 256 fields.
#define LAYOUTBENCH_DETAIL_APPLY(macro, Name, field, ...) macro(Name, field)
#define LAYOUTBENCH_DETAIL_EACH1(macro, Name, ...)                                                 \
  __VA_OPT__(LAYOUTBENCH_DETAIL_APPLY(macro, Name, __VA_ARGS__))
#define LAYOUTBENCH_DETAIL_EACH2(macro, Name, ...)                                                 \
  __VA_OPT__(LAYOUTBENCH_DETAIL_EACH1(macro, Name, __VA_ARGS__)                                    \
             LAYOUTBENCH_DETAIL_EACH1(macro, Name, LAYOUTBENCH_DETAIL_DROP1(__VA_ARGS__)))
#define LAYOUTBENCH_DETAIL_EACH4(macro, Name, ...)                                                 \
  __VA_OPT__(LAYOUTBENCH_DETAIL_EACH2(macro, Name, __VA_ARGS__)                                    \
             LAYOUTBENCH_DETAIL_EACH2(macro, Name, LAYOUTBENCH_DETAIL_DROP2(__VA_ARGS__)))
#define LAYOUTBENCH_DETAIL_EACH8(macro, Name, ...)                                                 \
  __VA_OPT__(LAYOUTBENCH_DETAIL_EACH4(macro, Name, __VA_ARGS__)                                    \
             LAYOUTBENCH_DETAIL_EACH4(macro, Name, LAYOUTBENCH_DETAIL_DROP4(__VA_ARGS__)))
#define LAYOUTBENCH_DETAIL_EACH16(macro, Name, ...)                                                \
  __VA_OPT__(LAYOUTBENCH_DETAIL_EACH8(macro, Name, __VA_ARGS__)                                    \
             LAYOUTBENCH_DETAIL_EACH8(macro, Name, LAYOUTBENCH_DETAIL_DROP8(__VA_ARGS__)))
#define LAYOUTBENCH_DETAIL_EACH32(macro, Name, ...)                                                \
  __VA_OPT__(LAYOUTBENCH_DETAIL_EACH16(macro, Name, __VA_ARGS__)                                   \
             LAYOUTBENCH_DETAIL_EACH16(macro, Name, LAYOUTBENCH_DETAIL_DROP16(__VA_ARGS__)))
#define LAYOUTBENCH_DETAIL_EACH64(macro, Name, ...)                                                \
  __VA_OPT__(LAYOUTBENCH_DETAIL_EACH32(macro, Name, __VA_ARGS__)                                   \
             LAYOUTBENCH_DETAIL_EACH32(macro, Name, LAYOUTBENCH_DETAIL_DROP32(__VA_ARGS__)))
#define LAYOUTBENCH_DETAIL_EACH128(macro, Name, ...)                                               \
  __VA_OPT__(LAYOUTBENCH_DETAIL_EACH64(macro, Name, __VA_ARGS__)                                   \
             LAYOUTBENCH_DETAIL_EACH64(macro, Name, LAYOUTBENCH_DETAIL_DROP64(__VA_ARGS__)))
#define LAYOUTBENCH_DETAIL_EACH(macro, Name, ...)                                                  \
  __VA_OPT__(LAYOUTBENCH_DETAIL_EACH128(macro, Name, __VA_ARGS__)                                  \
             LAYOUTBENCH_DETAIL_EACH128(macro, Name, LAYOUTBENCH_DETAIL_DROP128(__VA_ARGS__)))
// clang-format on
