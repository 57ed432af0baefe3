// Spells an operation as calls to NCCL, or under hipcc to RCCL, which has the same names.
#pragma once

#if defined(__HIP__) && __has_include(<rccl/rccl.h>)
#include <rccl/rccl.h>
#else
#include <nccl.h>
#endif

#include "sdfgxx/runtime/communication/transport.hpp"
#include "sdfgxx/runtime/workspace.hpp"

namespace sdfgxx::detail {

inline void check_nccl(ncclResult_t status, const char* attempt) {
  if (status != ncclSuccess) refuse({"NCCL could not ", attempt, ": ", ncclGetErrorString(status)});
}

inline ncclDataType_t nccl_type(scalar type) {
  if (is_real(type)) return type == scalar::f32 ? ncclFloat32 : ncclFloat64;
  if (is_signed_integer(type)) return type == scalar::i32 ? ncclInt32 : ncclInt64;
  return type == scalar::u32 ? ncclUint32 : ncclUint64;
}

inline ncclRedOp_t nccl_operator(op how) {
  return how == op::add ? ncclSum : how == op::multiply ? ncclProd : how == op::max ? ncclMax : ncclMin;
}

// A send blocks its stream until it is received, so all that must move at once go in one group. A group that has begun
// must end, whatever fails in it.
template <callable Calls>
void in_one_group(const Calls& calls) {
  check_nccl(ncclGroupStart(), "begin a group");
  const ncclResult_t inside = calls(), ended = ncclGroupEnd();
  check_nccl(inside, "send or receive");
  check_nccl(ended, "end a group");
}

inline ncclResult_t pass_on_nccl(const operation& o, ncclComm_t all, gpu_stream stream) {
  const auto bytes = static_cast<std::size_t>(o.count);
  if (bytes == 0) return ncclSuccess;
  return o.kind == message::send ? ncclSend(o.from, bytes, ncclUint8, o.peer, all, stream)
                                 : ncclRecv(o.to, bytes, ncclUint8, o.peer, all, stream);
}

// Before version 2.28 NCCL has no call for it.
SDFGXX_COMPACT inline void alltoall_on_nccl(const operation& o, int ranks, ncclComm_t all, gpu_stream stream) {
  in_one_group([&] {
    ncclResult_t status = ncclSuccess;
    for (int rank = 0; rank < ranks; ++rank) {
      void *const to = cell_address(o.to, rank * o.count, 1), *const from = cell_address(const_cast<void*>(o.from),
                                                                                         rank * o.count, 1);
      for (const message kind : {message::send, message::receive})
        if (status == ncclSuccess) status = pass_on_nccl({kind, to, from, o.count, rank}, all, stream);
    }
    return status;
  });
}

SDFGXX_COMPACT inline ncclResult_t collective_on_nccl(const operation& o, ncclComm_t all, gpu_stream stream) {
  const auto count = static_cast<std::size_t>(o.count);
  if (o.kind == message::broadcast) return ncclBroadcast(o.from, o.to, count, ncclUint8, o.peer, all, stream);
  if (o.kind == message::allgather) return ncclAllGather(o.from, o.to, count, ncclUint8, all, stream);
  const ncclDataType_t type = nccl_type(o.type);
  const ncclRedOp_t how = nccl_operator(o.how);
  if (o.kind == message::allreduce) return ncclAllReduce(o.from, o.to, count, type, how, all, stream);
  if (o.kind == message::reduce) return ncclReduce(o.from, o.to, count, type, how, o.peer, all, stream);
  return ncclReduceScatter(o.from, o.to, count, type, how, all, stream);
}

}  // namespace sdfgxx::detail
