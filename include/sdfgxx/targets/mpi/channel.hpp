// The library's duplicates of an application's communicator. They are made at its first use, and kept as an attribute
// of it, so they go when it does.
#pragma once

#include <mpi.h>

#include <climits>

#include "sdfgxx/runtime/communication/transport.hpp"
#include "sdfgxx/support/error.hpp"

namespace sdfgxx::detail {

[[noreturn]] SDFGXX_COLD inline void refuse_mpi(int status, const char* attempt) {
  char text[MPI_MAX_ERROR_STRING]{};
  int length = 0;
  MPI_Error_string(status, text, &length);
  refuse({"MPI could not ", attempt, ": ", static_cast<const char*>(text)});
}

inline void check_mpi(int status, const char* attempt) {
  if (status != MPI_SUCCESS) refuse_mpi(status, attempt);
}

struct mpi_channel {
  MPI_Comm data = MPI_COMM_NULL;     // For the program's messages and collectives.
  MPI_Comm control = MPI_COMM_NULL;  // For the library's own.
  membership member;
  // So that after a failure each rank can take in what is still on its way.
  list<long long> sent_to;
  long long received = 0;

  SDFGXX_COMPACT static mpi_channel& of(MPI_Comm communicator) {
    int has_begun = 0, has_ended = 0, is_known = 0;
    MPI_Initialized(&has_begun);
    MPI_Finalized(&has_ended);
    if (has_begun == 0 || has_ended != 0)
      refuse({"MPI is not running; call MPI_Init_thread first, and MPI_Finalize last"});
    if (communicator == MPI_COMM_NULL) refuse({"a communicator is MPI_COMM_NULL"});
    static const int key = make_key();
    void* kept = nullptr;
    check_mpi(MPI_Comm_get_attr(communicator, key, &kept, &is_known), "look at a communicator");
    if (is_known != 0) return *static_cast<mpi_channel*>(kept);
    mpi_channel made;
    made.duplicate(communicator);
    auto* const fresh = new mpi_channel(made);
    check_mpi(MPI_Comm_set_attr(communicator, key, fresh), "keep a communicator");
    return *fresh;
  }

 private:
  SDFGXX_COLD static int make_key() {
    int key = MPI_KEYVAL_INVALID;
    check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &key, nullptr), "make an attribute");
    return key;
  }

  SDFGXX_COLD static int forget(MPI_Comm /*communicator*/, int /*key*/, void* kept, void* /*state*/) {
    auto* const own = static_cast<mpi_channel*>(kept);
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    for (MPI_Comm* copy : {&own->data, &own->control})
      if (has_ended == 0) MPI_Comm_free(copy);
    delete own;
    return MPI_SUCCESS;
  }

  SDFGXX_COLD void duplicate(MPI_Comm communicator) {
    int joins_two_groups = 0;
    check_mpi(MPI_Comm_test_inter(communicator, &joins_two_groups), "look at a communicator");
    if (joins_two_groups != 0) refuse({"a communicator joins two groups; make one of them with MPI_Intercomm_merge"});
    for (MPI_Comm* copy : {&data, &control}) {
      check_mpi(MPI_Comm_dup(communicator, copy), "duplicate a communicator");
      MPI_Comm_set_errhandler(*copy, MPI_ERRORS_RETURN);
    }
    MPI_Comm_rank(data, &member.rank);
    MPI_Comm_size(data, &member.size);
    sent_to = list<long long>(member.size);
    int topology = MPI_UNDEFINED, periodic[max_grid_axes]{}, coords[max_grid_axes]{};
    MPI_Topo_test(data, &topology);
    if (topology == MPI_CART) MPI_Cartdim_get(data, &member.axes);
    if (member.axes == 0 || member.axes > max_grid_axes) return;
    MPI_Cart_get(data, member.axes, member.extent, periodic, coords);
    for (int axis = 0; axis < member.axes; ++axis) member.periodic[axis] = periodic[axis] != 0;
  }
};

}  // namespace sdfgxx::detail
