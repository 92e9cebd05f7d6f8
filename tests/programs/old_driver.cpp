// A libcuda.so.1 that says it is from CUDA 11.4, and offers nothing else.

extern "C" int cuDriverGetVersion(int* version) {  // NOLINT(readability-identifier-naming)
  *version = 11040;
  return 0;
}
