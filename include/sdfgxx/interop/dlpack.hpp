// DLPack tensors as arguments, checked at the call, and a view as a DLTensor. A call never runs a tensor's deleter.
#pragma once

#include <dlpack/dlpack.h>

#include "sdfgxx/sdfgxx.hpp"

namespace sdfgxx {
namespace detail {

constexpr DLDataType dlpack_type_of(scalar type) {
  constexpr int boolean_code = 6;  // Older headers have no name for it.
  const int code = type == scalar::boolean   ? boolean_code
                   : is_signed_integer(type) ? int{kDLInt}
                   : is_integer(type)        ? int{kDLUInt}
                   : type == scalar::bf16    ? int{kDLBfloat}
                   : is_complex(type)        ? int{kDLComplex}
                                             : int{kDLFloat};
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * bytes_of(type)), 1};
}

SDFGXX_COLD inline std::string text_of(DLDataType type) {
  constexpr const char* kinds[] = {"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
  const std::string kind = type.code < std::size(kinds) ? kinds[type.code] : join({"type ", int{type.code}, " of "});
  return join({kind, int{type.bits}, type.lanes != 1 ? join({" x ", int{type.lanes}}) : ""});
}

SDFGXX_COLD inline side side_of(const DLDevice& device, const wanted_array& wanted) {
  const DLDeviceType kind = device.device_type;
  if (kind == kDLCPU || kind == kDLCUDAHost || kind == kDLROCMHost) return side::host;
  if (kind == kDLCUDAManaged) return wanted.on_gpu ? side::device : side::host;
  if (!wanted.on_gpu || (kind != kDLCUDA && kind != kDLROCM))
    refuse({"'", wanted.name, "' lies on DLPack's device of type ", static_cast<int>(kind),
            ", which this target cannot reach"});
  return side::device;
}

template <>
struct adapter<DLTensor> {
  SDFGXX_COMPACT static void enter(array_state& state, const DLTensor& x, const wanted_array& wanted) {
    const DLDataType type = dlpack_type_of(wanted.type);
    if (x.ndim != wanted.rank) refuse({"'", wanted.name, "' has rank ", x.ndim, ", but must have ", wanted.rank});
    if (x.dtype.code != type.code || x.dtype.bits != type.bits || x.dtype.lanes != 1)
      refuse({"'", wanted.name, "' holds ", text_of(x.dtype), ", but must hold ", text_of(type)});
    if (x.ndim > 0 && x.shape == nullptr) refuse({"'", wanted.name, "' has no shape"});
    state.lies_on = side_of(x.device, wanted);
    state.data = x.data != nullptr ? cell_address(x.data, static_cast<int64_t>(x.byte_offset), 1) : nullptr;
    if (reinterpret_cast<std::uintptr_t>(state.data) % static_cast<unsigned>(bytes_of(part_of(wanted.type))) != 0)
      refuse({"the cells of '", wanted.name, "' are not aligned for ", text_of(type)});
    int64_t cells = 1;
    for (int axis = x.ndim - 1; axis >= 0; cells = saturating_product(cells, x.shape[axis--])) {
      state.extent[axis] = x.shape[axis];
      state.stride[axis] = x.strides != nullptr ? x.strides[axis] : cells;
    }
  }
};

// DLManagedTensor, and from DLPack 1.0 on, DLManagedTensorVersioned.
template <class X>
  requires std::same_as<decltype(X::dl_tensor), DLTensor>
struct adapter<X> {
  static void enter(array_state& state, const X& x, const wanted_array& wanted) {
    if constexpr (requires { x.version.major + x.flags; }) {
      constexpr std::uint64_t read_only = 1;
      if (x.version.major != 1) refuse({"'", wanted.name, "' is of DLPack ", int64_t{x.version.major}, ", not of 1"});
      if (wanted.is_written && (x.flags & read_only) != 0) refuse({"'", wanted.name, "' is written, but is read-only"});
    }
    adapter<DLTensor>::enter(state, x.dl_tensor, wanted);
  }
};

}  // namespace detail

// The tensor points to the view's own extents and strides, so the view must outlive it.
template <class T, int Rank>
  requires detail::element_type<std::remove_const_t<T>>
DLTensor to_dlpack(const view<T, Rank>& cells) {
  return {const_cast<std::remove_const_t<T>*>(cells.data()),
          {kDLCPU, 0},
          Rank,
          detail::dlpack_type_of(detail::type_of<std::remove_const_t<T>>),
          const_cast<std::int64_t*>(cells.extents().data()),
          const_cast<std::int64_t*>(cells.strides().data()),
          0};
}

template <class T, int Rank>
  requires detail::element_type<std::remove_const_t<T>>
DLTensor to_dlpack(const view<T, Rank>&& cells) = delete;

}  // namespace sdfgxx
