// Prints the compute capability and the name of the device that sx::cuda would use, or why there is none.
#include <cstdio>
#include <sdfgxx/targets/gpu/vendor/backend.hpp>

int main() try {
  using namespace sdfgxx::detail;
  backend<sdfgxx::cuda>::open();
  int ordinal = 0;
  cudaDeviceProp properties{};
  check_status(cudaGetDevice(&ordinal), "find the current device");
  check_status(cudaGetDeviceProperties(&properties, ordinal), "describe the device");
  std::printf("%d%d %s\n", properties.major, properties.minor, properties.name);
} catch (const sdfgxx::error& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
