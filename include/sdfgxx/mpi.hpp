// Lets a call pass an MPI_Comm as a communicator. The application initialises and finalises MPI.
#pragma once

#include <cstdlib>
#include <string_view>
#include <utility>

#include "sdfgxx/driver/communication.hpp"
#include "sdfgxx/sdfgxx.hpp"
#include "sdfgxx/targets/gpu/deferred_transport.hpp"
#include "sdfgxx/targets/mpi/transport.hpp"

#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace sdfgxx::detail {

template <target Target>
cell_access access_of_mpi() {
  const char* const chosen = std::getenv("SDFGXX_GPU_AWARE_MPI");
  const std::string_view answer = chosen != nullptr ? chosen : "";
  if (answer == "0" || answer == "1") return answer == "1" ? cell_access::device : cell_access::host;
  if (!answer.empty()) refuse({"SDFGXX_GPU_AWARE_MPI must be 0 or 1, not '", chosen, "'"});
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
  if (std::same_as<Target, cuda> && MPIX_Query_cuda_support() != 0) return cell_access::device;
#endif
  return std::same_as<Target, simt> ? cell_access::stream : cell_access::host;
}

template <>
struct transport_for<MPI_Comm> {
  static constexpr bool needs_gpu = false;

  template <target Target>
  static std::unique_ptr<transport> make(device* on) {
    const cell_access taken = on != nullptr ? access_of_mpi<Target>() : cell_access::host;
    auto real = std::make_unique<mpi_transport>(taken);
    if (taken != cell_access::stream) return real;
    return std::make_unique<deferred_transport>(*on, std::move(real));
  }
};

}  // namespace sdfgxx::detail
