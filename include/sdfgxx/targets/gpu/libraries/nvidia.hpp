// The libraries of sx::cuda: whichever of cuBLAS and cuDNN the build has.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/gpu/libraries/cublas.hpp"
#include "sdfgxx/targets/gpu/libraries/cudnn.hpp"
#include "sdfgxx/targets/gpu/libraries/library.hpp"

#if defined(SDFGXX_CUBLAS) || defined(SDFGXX_CUDNN)
#include <memory>

namespace sdfgxx::detail::inline SDFGXX_BUILD {

class nvidia_libraries final : public library {
 public:
  nvidia_libraries(device& gpu, bool allows_tf32) : workspace_(gpu), allows_tf32_(allows_tf32) {}
  // No plan may go while it runs.
  ~nvidia_libraries() override { workspace_.drain(); }

#ifdef SDFGXX_CUBLAS
  bool multiply(const gemm_call& call, gpu_stream stream) override { return cublas_.multiply(call, stream); }
#else
  bool multiply(const gemm_call&, gpu_stream) override { return false; }
#endif

#ifdef SDFGXX_CUDNN
  bool convolve(const convolution_call& call, gpu_stream stream) override { return cudnn_.convolve(call, stream); }
  bool attend(const attention_call& call, gpu_stream stream) override { return cudnn_.attend(call, stream); }
#else
  bool convolve(const convolution_call&, gpu_stream) override { return false; }
  bool attend(const attention_call&, gpu_stream) override { return false; }
#endif

  std::size_t workspace_bytes() const override { return workspace_.bytes(); }

 private:
  library_workspace workspace_;
  bool allows_tf32_;
#ifdef SDFGXX_CUBLAS
  cublas::session cublas_{workspace_, allows_tf32_};
#endif
#ifdef SDFGXX_CUDNN
  cudnn::session cudnn_{workspace_, allows_tf32_};
#endif
};

template <>
struct libraries_of<cuda> {
  static std::unique_ptr<library> open(device& gpu, bool allows_tf32) {
    return std::make_unique<nvidia_libraries>(gpu, allows_tf32);
  }
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
#endif
