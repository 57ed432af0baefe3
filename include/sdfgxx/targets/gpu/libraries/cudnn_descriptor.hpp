// The objects of cuDNN's backend: each is given attributes, and then finalized.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/support/error.hpp"
#include "sdfgxx/support/number.hpp"

#ifdef SDFGXX_CUDNN
#include <cudnn.h>

#include <memory>

static_assert(CUDNN_VERSION >= 91002, "sdfgxx: SDFGXX_CUDNN needs cuDNN 9.10.2 or later");

namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn {

inline void check(cudnnStatus_t status, const char* call) {
  if (status == CUDNN_STATUS_SUCCESS) return;
  char reason[512]{};
  cudnnGetLastErrorString(reason, sizeof reason);
  refuse({call, " failed with ", cudnnGetErrorString(status), reason[0] != '\0' ? ": " : "", reason});
}

inline bool is_supported(cudnnStatus_t status, const char* call) {
  if (CUDNN_STATUS_CATEGORY(status) == CUDNN_STATUS_NOT_SUPPORTED) return false;
  check(status, call);
  return true;
}

constexpr cudnnDataType_t data_type(scalar type) {
  if (is_narrow_real(type)) return type == scalar::f16 ? CUDNN_DATA_HALF : CUDNN_DATA_BFLOAT16;
  if (is_integer(type)) return type == scalar::boolean ? CUDNN_DATA_BOOLEAN : CUDNN_DATA_INT32;
  return type == scalar::f32 ? CUDNN_DATA_FLOAT : CUDNN_DATA_DOUBLE;
}

// A pointer to void is a descriptor.
constexpr cudnnBackendAttributeType_t type_tag(void* const*) { return CUDNN_TYPE_BACKEND_DESCRIPTOR; }
constexpr cudnnBackendAttributeType_t type_tag(const cudnnHandle_t*) { return CUDNN_TYPE_HANDLE; }
constexpr cudnnBackendAttributeType_t type_tag(const bool*) { return CUDNN_TYPE_BOOLEAN; }
constexpr cudnnBackendAttributeType_t type_tag(const int64_t*) { return CUDNN_TYPE_INT64; }
constexpr cudnnBackendAttributeType_t type_tag(const float*) { return CUDNN_TYPE_FLOAT; }
constexpr cudnnBackendAttributeType_t type_tag(const double*) { return CUDNN_TYPE_DOUBLE; }
constexpr cudnnBackendAttributeType_t type_tag(const cudnnDataType_t*) { return CUDNN_TYPE_DATA_TYPE; }
constexpr cudnnBackendAttributeType_t type_tag(const cudnnConvolutionMode_t*) { return CUDNN_TYPE_CONVOLUTION_MODE; }
constexpr cudnnBackendAttributeType_t type_tag(const cudnnPointwiseMode_t*) { return CUDNN_TYPE_POINTWISE_MODE; }
constexpr cudnnBackendAttributeType_t type_tag(const cudnnReduceTensorOp_t*) {
  return CUDNN_TYPE_REDUCTION_OPERATOR_TYPE;
}
constexpr cudnnBackendAttributeType_t type_tag(const cudnnBackendHeurMode_t*) { return CUDNN_TYPE_HEUR_MODE; }
constexpr cudnnBackendAttributeType_t type_tag(const cudnnBackendNumericalNote_t*) { return CUDNN_TYPE_NUMERICAL_NOTE; }

template <class T>
concept attribute = requires(const T* values) { type_tag(values); };

class descriptor {
 public:
  descriptor() = default;

  explicit descriptor(cudnnBackendDescriptorType_t kind) {
    cudnnBackendDescriptor_t fresh = nullptr;
    check(cudnnBackendCreateDescriptor(kind, &fresh), "cudnnBackendCreateDescriptor");
    handle_.reset(fresh);
  }

  explicit operator bool() const { return handle_ != nullptr; }
  cudnnBackendDescriptor_t handle() const { return handle_.get(); }

  // cuDNN may decline an attribute, which finalize() then tells.
  descriptor& set(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, int count, const void* values) {
    if (!is_supported(cudnnBackendSetAttribute(handle(), name, type, count, values), "cudnnBackendSetAttribute"))
      is_declined_ = true;
    return *this;
  }

  template <attribute T>
  descriptor& set(cudnnBackendAttributeName_t name, const T* values, int count) {
    return set(name, type_tag(values), count, static_cast<const void*>(values));
  }

  template <attribute T>
  descriptor& set(cudnnBackendAttributeName_t name, T value) {
    return set(name, &value, 1);
  }

  [[nodiscard]] bool finalize() {
    return !is_declined_ && is_supported(cudnnBackendFinalize(handle()), "cudnnBackendFinalize");
  }

  // Returns how many values it wrote, or -1 if cuDNN declines. Descriptors among them must have been created.
  template <attribute T>
  int get(cudnnBackendAttributeName_t name, T* values, int room) const {
    int64_t count = 0;
    const cudnnStatus_t status =
        cudnnBackendGetAttribute(handle(), name, type_tag(values), room, &count, static_cast<void*>(values));
    return is_supported(status, "cudnnBackendGetAttribute") ? static_cast<int>(count < room ? count : room) : -1;
  }

 private:
  // A destructor has nobody to report a failure to.
  struct destroyer {
    void operator()(void* handle) const noexcept { static_cast<void>(cudnnBackendDestroyDescriptor(handle)); }
  };

  std::unique_ptr<void, destroyer> handle_;
  bool is_declined_ = false;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn
#endif
