#include "program.hpp"

void on_device_if_any(const floats& x, floats& y) {
  int devices = 0;
  cudaGetDeviceCount(&devices) == cudaSuccess&& devices > 0 ? sx::run<difference, sx::cuda>(x, y)
                                                            : sx::run<difference>(x, y);
}
