#include "nccl.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <sdfgxx/targets/gpu/simt/backend.hpp>
#include <vector>

namespace {

using work = std::function<void()>;
using starter = std::function<void(MPI_Request*)>;

std::vector<starter> group;
mock_stream stream_of_group = nullptr;
bool is_in_group = false;

ncclResult_t enqueue(mock_stream stream, work job) {
  const auto run = [](void* state) { (*std::unique_ptr<work>(static_cast<work*>(state)))(); };
  sdfgxx::detail::emulator().enqueue_host_job(run, new work(std::move(job)), stream);
  return ncclSuccess;
}

ncclResult_t pass(mock_stream stream, starter start) {
  group.push_back(std::move(start));
  stream_of_group = stream;
  return is_in_group ? ncclSuccess : ncclGroupEnd();
}

MPI_Datatype type_of(ncclDataType_t type) {
  return std::vector{MPI_BYTE, MPI_INT32_T, MPI_UINT32_T, MPI_INT64_T, MPI_UINT64_T, MPI_FLOAT, MPI_DOUBLE}[type];
}

MPI_Op operator_of(ncclRedOp_t how) { return std::vector{MPI_SUM, MPI_PROD, MPI_MAX, MPI_MIN}[how]; }
const void* source(const void* from, const void* to) { return from == to ? MPI_IN_PLACE : from; }

}  // namespace

const char* ncclGetErrorString(ncclResult_t) { return "invalid argument"; }

ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::fill(std::begin(id->internal), std::end(id->internal), static_cast<char>(1 + rank));
  return ncclSuccess;
}

// All the world's ranks make one at the same time.
ncclResult_t ncclCommInitRank(ncclComm_t* made, int size, ncclUniqueId id, int rank) {
  *made = new ncclComm;
  MPI_Comm_split(MPI_COMM_WORLD, id.internal[127], rank, &(*made)->all);
  int joined = 0;
  ncclCommCount(*made, &joined);
  return joined == size ? ncclSuccess : ncclInvalidArgument;
}

ncclResult_t ncclCommDestroy(ncclComm_t on) {
  MPI_Comm_free(&std::unique_ptr<ncclComm>(on)->all);
  return ncclSuccess;
}

ncclResult_t ncclCommCount(ncclComm_t on, int* size) { return MPI_Comm_size(on->all, size), ncclSuccess; }
ncclResult_t ncclCommUserRank(ncclComm_t on, int* rank) { return MPI_Comm_rank(on->all, rank), ncclSuccess; }
ncclResult_t ncclCommGetAsyncError(ncclComm_t, ncclResult_t* status) { return *status = ncclSuccess; }

ncclResult_t ncclGroupStart() {
  is_in_group = true;
  return ncclSuccess;
}

ncclResult_t ncclGroupEnd() {
  is_in_group = false;
  if (group.empty()) return ncclSuccess;
  return enqueue(stream_of_group, [passes = std::exchange(group, {})] {
    std::vector<MPI_Request> requests(passes.size());
    for (std::size_t i = 0; i < passes.size(); ++i) passes[i](&requests[i]);
    MPI_Waitall(int(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  });
}

ncclResult_t ncclSend(const void* from, std::size_t count, ncclDataType_t type, int peer, ncclComm_t on,
                      mock_stream stream) {
  return pass(stream,
              [=](MPI_Request* request) { MPI_Issend(from, int(count), type_of(type), peer, 0, on->all, request); });
}

ncclResult_t ncclRecv(void* to, std::size_t count, ncclDataType_t type, int peer, ncclComm_t on, mock_stream stream) {
  return pass(stream,
              [=](MPI_Request* request) { MPI_Irecv(to, int(count), type_of(type), peer, 0, on->all, request); });
}

ncclResult_t ncclBroadcast(const void* from, void* to, std::size_t count, ncclDataType_t type, int root, ncclComm_t on,
                           mock_stream stream) {
  if (from != to) return ncclInvalidArgument;
  return enqueue(stream, [=] { MPI_Bcast(to, int(count), type_of(type), root, on->all); });
}

ncclResult_t ncclAllGather(const void* from, void* to, std::size_t count, ncclDataType_t type, ncclComm_t on,
                           mock_stream stream) {
  return enqueue(stream,
                 [=] { MPI_Allgather(from, int(count), type_of(type), to, int(count), type_of(type), on->all); });
}

ncclResult_t ncclAllReduce(const void* from, void* to, std::size_t count, ncclDataType_t type, ncclRedOp_t how,
                           ncclComm_t on, mock_stream stream) {
  return enqueue(stream,
                 [=] { MPI_Allreduce(source(from, to), to, int(count), type_of(type), operator_of(how), on->all); });
}

ncclResult_t ncclReduce(const void* from, void* to, std::size_t count, ncclDataType_t type, ncclRedOp_t how, int root,
                        ncclComm_t on, mock_stream stream) {
  return enqueue(stream,
                 [=] { MPI_Reduce(source(from, to), to, int(count), type_of(type), operator_of(how), root, on->all); });
}

ncclResult_t ncclReduceScatter(const void* from, void* to, std::size_t count, ncclDataType_t type, ncclRedOp_t how,
                               ncclComm_t on, mock_stream stream) {
  return enqueue(stream,
                 [=] { MPI_Reduce_scatter_block(from, to, int(count), type_of(type), operator_of(how), on->all); });
}
