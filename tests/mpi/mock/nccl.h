// As much of NCCL as the library calls, over MPI and on the streams of sx::simt. Like the real one it has no tags, and a
// send blocks its stream until it is received.
#pragma once

#include <mpi.h>

#include <cstddef>

struct ncclComm {
  MPI_Comm all;
};
using ncclComm_t = ncclComm*;
using mock_stream = struct opaque_stream*;

struct ncclUniqueId {
  char internal[128];
};

enum ncclResult_t { ncclSuccess, ncclInvalidArgument };
enum ncclRedOp_t { ncclSum, ncclProd, ncclMax, ncclMin };
enum ncclDataType_t { ncclUint8, ncclInt32, ncclUint32, ncclInt64, ncclUint64, ncclFloat32, ncclFloat64 };

const char* ncclGetErrorString(ncclResult_t status);
ncclResult_t ncclGetUniqueId(ncclUniqueId* id);
ncclResult_t ncclCommInitRank(ncclComm_t* made, int size, ncclUniqueId id, int rank);
ncclResult_t ncclCommDestroy(ncclComm_t on);
ncclResult_t ncclCommCount(ncclComm_t on, int* size);
ncclResult_t ncclCommUserRank(ncclComm_t on, int* rank);
ncclResult_t ncclCommGetAsyncError(ncclComm_t on, ncclResult_t* status);
ncclResult_t ncclGroupStart();
ncclResult_t ncclGroupEnd();
ncclResult_t ncclSend(const void* from, std::size_t count, ncclDataType_t, int peer, ncclComm_t, mock_stream);
ncclResult_t ncclRecv(void* to, std::size_t count, ncclDataType_t, int peer, ncclComm_t, mock_stream);
ncclResult_t ncclBroadcast(const void* from, void* to, std::size_t count, ncclDataType_t, int root, ncclComm_t,
                           mock_stream);
ncclResult_t ncclAllGather(const void* from, void* to, std::size_t count, ncclDataType_t, ncclComm_t, mock_stream);
ncclResult_t ncclAllReduce(const void* from, void* to, std::size_t count, ncclDataType_t, ncclRedOp_t, ncclComm_t,
                           mock_stream);
ncclResult_t ncclReduce(const void* from, void* to, std::size_t count, ncclDataType_t, ncclRedOp_t, int root,
                        ncclComm_t, mock_stream);
ncclResult_t ncclReduceScatter(const void* from, void* to, std::size_t count, ncclDataType_t, ncclRedOp_t, ncclComm_t,
                               mock_stream);
