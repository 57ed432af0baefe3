#include "program.hpp"

int main() {
  floats x, expected;
  for (int i = 0; i < 100; ++i) x.push_back(static_cast<float>(i * i));
  for (int i = 0; i < 99; ++i) expected.push_back(static_cast<float>(2 * i + 1));
  floats plain(99), wide(99), device(99);
  sx::run<difference>(x, plain);
  __builtin_cpu_supports("avx2") ? with_avx2(x, wide) : sx::run<difference>(x, wide);
  on_device_if_any(x, device);
  return plain == expected && wide == expected && device == expected ? 0 : 1;
}
