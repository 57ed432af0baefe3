// Diffusion and Jacobi sweeps, against the bandwidth of a copy on the device. Only compulsory bytes count.
#include "../../examples/diffusion_program.hpp"
#include "../jacobi_program.hpp"
#include "harness.hpp"

// A block for each inner row.
__global__ void plain_sweep(double* to, const double* from, std::int64_t n) {
  const std::int64_t row = (blockIdx.x + 1) * n;
  for (std::int64_t i = row + 1 + threadIdx.x; i < row + n - 1; i += blockDim.x)
    to[i] = 0.2 * (from[i] + from[i - n] + from[i + n] + from[i - 1] + from[i + 1]);
}

// In GB/s, read and written. The arrays are larger than any cache.
double copy_bandwidth() {
  constexpr std::int64_t bytes = std::int64_t{1} << 29;
  sx::buffer<std::uint8_t, 1, sx::cuda> from(bytes), to(bytes);
  check(cudaDeviceSynchronize());
  return 2e-9 * bytes / seconds_on_device([&] {
           check(cudaMemcpyAsync(to.data(), from.data(), bytes, cudaMemcpyDeviceToDevice, timed_stream()));
         });
}

// One cell of the diffusion, from the cell of `u` at its place. The steps lead to its neighbours.
double diffused(const double* u, double rate, std::int64_t step_i, std::int64_t step_j) {
  const auto lap = [&](const double* p) { return 4 * *p - (p[-step_i] + p[step_i] + p[-step_j] + p[step_j]); };
  const auto flux = [&](const double* p, std::int64_t step) {
    const double unlimited = lap(p + step) - lap(p);
    return unlimited * (p[step] - *p) > 0 ? 0 : unlimited;
  };
  return *u - rate * (flux(u, step_i) - flux(u - step_i, step_i) + flux(u, step_j) - flux(u - step_j, step_j));
}

measurement measure_diffusion(std::int64_t n, std::int64_t levels) {
  mirrored<double, 3> u(1, n + 4, n + 4, levels), rate(2, n, n, levels), out(3, n, n, levels);
  const auto is_right = [&] {
    out.fetch();
    for (std::int64_t cell = 0; cell < out.on_host.size(); ++cell) {
      const std::int64_t i = cell / levels / n, j = cell / levels % n, k = cell % levels;
      const double* const centre = u.on_host.data() + ((i + 2) * (n + 4) + j + 2) * levels + k;
      if (!is_near(out[cell], diffused(centre, rate[cell], (n + 4) * levels, levels), 1e-12)) return false;
    }
    return true;
  };
  auto run = sx::compile<diffuse, sx::cuda>();
  const double seconds = checked_seconds(run, is_right, u.on_device, rate.on_device, out.on_device);
  return {seconds, 3e-9 * sizeof(double) * double(n * n * levels), "GB/s", "copy", copy_bandwidth()};
}

measurement measure_jacobi(std::int64_t n, int round_trips) {
  mirrored<double, 2> field(1, n, n), spare(1, n, n), plain_field(1, n, n), plain_spare(1, n, n);
  const auto is_right = [&] {
    for (int trip = 0; trip < round_trips; ++trip) {
      plain_sweep<<<unsigned(n - 2), 256>>>(plain_spare.on_device.data(), plain_field.on_device.data(), n);
      plain_sweep<<<unsigned(n - 2), 256>>>(plain_field.on_device.data(), plain_spare.on_device.data(), n);
      check(cudaGetLastError());
    }
    field.fetch();
    plain_field.fetch();
    for (std::int64_t cell = 0; cell < n * n; ++cell)
      if (!is_near(field[cell], plain_field[cell], 1e-12)) return false;
    return true;
  };
  auto run = sx::compile<jacobi, sx::cuda>();
  const double seconds = checked_seconds(run, is_right, field.on_device, spare.on_device, round_trips);
  const double sweeps = 2.0 * round_trips;
  return {seconds, 2e-9 * sizeof(double) * double((n - 2) * (n - 2)) * sweeps, "GB/s", "copy", copy_bandwidth()};
}

int main() {
  print_row("Diffusion 256×256×160, double", [] { return measure_diffusion(256, 160); });
  print_row("Diffusion 512×512×160, double", [] { return measure_diffusion(512, 160); });
  print_row("Jacobi 8192², 40 sweeps, double", [] { return measure_jacobi(8192, 20); });
  print_row("Jacobi 256², 2000 sweeps, double", [] { return measure_jacobi(256, 1000); });
  return failed_rows == 0 ? 0 : 1;
}
