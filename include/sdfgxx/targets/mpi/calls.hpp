// Spells an operation as calls to MPI, whose counts are ints.
#pragma once

#include "sdfgxx/runtime/workspace.hpp"
#include "sdfgxx/targets/mpi/channel.hpp"

namespace sdfgxx::detail {

// A test lowers it, to see large messages cut up without making any.
inline int64_t largest_mpi_count = int64_t{1} << 30;

// Any number of bytes, as a count and a type.
class byte_run {
 public:
  int count = 1;
  MPI_Datatype type = MPI_BYTE;

  SDFGXX_COMPACT explicit byte_run(int64_t bytes) {
    if (bytes <= largest_mpi_count) {
      count = static_cast<int>(bytes);
      return;
    }
    const int lengths[] = {static_cast<int>(bytes / largest_mpi_count), static_cast<int>(bytes % largest_mpi_count)};
    const MPI_Aint offsets[] = {0, static_cast<MPI_Aint>(bytes - lengths[1])};
    MPI_Datatype parts[] = {MPI_DATATYPE_NULL, MPI_BYTE};
    check_mpi(MPI_Type_contiguous(static_cast<int>(largest_mpi_count), MPI_BYTE, parts), "make a type");
    check_mpi(MPI_Type_create_struct(2, lengths, offsets, parts, &type), "make a type");
    MPI_Type_free(parts);
    check_mpi(MPI_Type_commit(&type), "make a type");
  }

  byte_run(const byte_run&) = delete;
  byte_run& operator=(const byte_run&) = delete;
  // MPI keeps it for as long as it is in use.
  ~byte_run() {
    if (type != MPI_BYTE) MPI_Type_free(&type);
  }
};

// MPI_MIN and MPI_MAX may drop a NaN, and take either zero.
template <std::floating_point T, bool Largest>
void keep_extremes(void* terms, void* totals, int* count,
                   MPI_Datatype* /*type*/) {  // NOLINT(readability-non-const-parameter)
  using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, uint64_t>;
  const T* __restrict const from = static_cast<const T*>(terms);
  T* __restrict const to = static_cast<T*>(totals);
  const int end = *count;
  // clang needs no pragma, and would warn whenever a sanitizer keeps the loop scalar.
#if defined(_OPENMP) && !defined(__clang__)
#pragma omp simd
#endif
  for (int i = 0; i < end; ++i) {
    const T a = from[i], b = to[i];
    // The two differ only for zeros and NaNs.
    const auto x = __builtin_bit_cast(bits, (Largest ? a > b : a < b) ? a : b);
    const auto y = __builtin_bit_cast(bits, (Largest ? b > a : b < a) ? b : a);
    to[i] = __builtin_bit_cast(T, Largest ? (x & y) | (__builtin_isunordered(a, b) ? ~bits{} : 0) : x | y);
  }
}

template <std::floating_point T, bool Largest>
MPI_Op extreme_operator() {
  static const MPI_Op kept = [] {  // NOLINT(misc-misplaced-const)
    MPI_Op made = MPI_OP_NULL;
    check_mpi(MPI_Op_create(keep_extremes<T, Largest>, 1, &made), "make an operator");
    return made;
  }();
  return kept;
}

inline MPI_Op mpi_operator(op how, scalar type) {
  if (how == op::add || how == op::multiply) return how == op::add ? MPI_SUM : MPI_PROD;
  if (type == scalar::f32) return how == op::max ? extreme_operator<float, true>() : extreme_operator<float, false>();
  if (type == scalar::f64) return how == op::max ? extreme_operator<double, true>() : extreme_operator<double, false>();
  return how == op::max ? MPI_MAX : MPI_MIN;
}

inline MPI_Datatype mpi_type(scalar type) {
  if (is_real(type)) return type == scalar::f32 ? MPI_FLOAT : MPI_DOUBLE;
  if (is_signed_integer(type)) return type == scalar::i32 ? MPI_INT32_T : MPI_INT64_T;
  return type == scalar::u32 ? MPI_UINT32_T : MPI_UINT64_T;
}

// It blocks unless it is given a list for its requests.
class collective_call {
 public:
  collective_call(const mpi_channel& channel, list<MPI_Request>* requests)
      : all_(channel.data), member_(channel.member), requests_(requests) {}

  SDFGXX_COMPACT void run(const operation& o) const {
    if (reduces(o.kind)) return reduce(o);
    const byte_run run(o.count);
    if (o.kind == message::barrier) return call(MPI_Barrier, MPI_Ibarrier);
    if (o.kind == message::broadcast) return call(MPI_Bcast, MPI_Ibcast, o.to, run.count, run.type, o.peer);
    if (o.kind == message::allgather)
      return call(MPI_Allgather, MPI_Iallgather, o.from, run.count, run.type, o.to, run.count, run.type);
    call(MPI_Alltoall, MPI_Ialltoall, o.from, run.count, run.type, o.to, run.count, run.type);
  }

 private:
  template <std::copyable Blocking, std::copyable Starting, std::copyable... Arguments>
  void call(Blocking blocking, Starting starting, Arguments... arguments) const {
    if (requests_ == nullptr) return check_mpi(blocking(arguments..., all_), "run a collective");
    MPI_Request* const request = &(*requests_)[requests_->push(MPI_REQUEST_NULL)];
    check_mpi(starting(arguments..., all_, request), "start a collective");
  }

  SDFGXX_COMPACT void reduce(const operation& o) const {
    if (o.kind != message::reduce_scatter) return reduce_in_pieces(o);
    if (o.count <= largest_mpi_count / member_.size)
      return call(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, o.from, o.to, static_cast<int>(o.count),
                  mpi_type(o.type), mpi_operator(o.how, o.type));
    for (int rank = 0; rank < member_.size; ++rank) {
      const void* const part = cell_address(const_cast<void*>(o.from), rank * o.count, bytes_of(o.type));
      reduce_in_pieces({message::reduce, rank == member_.rank ? o.to : nullptr, part, o.count, rank, 0, o.type, o.how});
    }
  }

  SDFGXX_COMPACT void reduce_in_pieces(const operation& o) const {
    for (int64_t done = 0; done < o.count; done += largest_mpi_count) {
      const int count = static_cast<int>(o.count - done < largest_mpi_count ? o.count - done : largest_mpi_count);
      void* const to = o.to != nullptr ? cell_address(o.to, done, bytes_of(o.type)) : nullptr;
      const void* const from =
          o.from == o.to ? MPI_IN_PLACE : cell_address(const_cast<void*>(o.from), done, bytes_of(o.type));
      if (o.kind == message::allreduce) {
        call(MPI_Allreduce, MPI_Iallreduce, from, to, count, mpi_type(o.type), mpi_operator(o.how, o.type));
      } else {
        call(MPI_Reduce, MPI_Ireduce, from, to, count, mpi_type(o.type), mpi_operator(o.how, o.type), o.peer);
      }
    }
  }

  MPI_Comm all_;
  const membership& member_;
  list<MPI_Request>* requests_;
};

}  // namespace sdfgxx::detail
