#pragma once

#include <stdexcept>

namespace layoutbench {

/// What the library throws. The message names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A buffer that does not fit in memory or passes a limit of the device.
class TooLarge : public Error {
 public:
  using Error::Error;
};

}  // namespace layoutbench
