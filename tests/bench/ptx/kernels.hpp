#pragma once

// The records of kernels.cu.

namespace ptx_kernels {

struct Particle {
  float x, y;
  int kind;
  float weights[3];
  char flag;
  signed char charge;
  short cell;
  int hits;
  double mass;
};

struct alignas(16) Point {
  float x, y, z, w;
};

struct Node {
  Node* next;
  int value;
  int sum;
};

}  // namespace ptx_kernels
