// The way from Python into a compiled program.
#pragma once

#include <omp.h>

#include <array>
#include <bit>
#include <cstdint>
#include <exception>
#include <sdfgxx/sdfgxx.hpp>
#include <string>
#include <utility>

namespace sdfgxx_torch {

// running/kernel.py fills these. A scalar, a communicator or the address of an array is in `word`.
struct argument {
  std::int64_t word;
  std::array<std::int64_t, 6> extents, strides;
};

template <class Parameter>
struct unpacker {
  static Parameter unpack(const argument& packed) { return std::bit_cast<Parameter>(packed.word); }
};

template <class T, int Rank>
struct unpacker<sdfgxx::view<T, Rank>> {
  static sdfgxx::view<T, Rank> unpack(const argument& packed) {
    std::array<std::int64_t, std::size_t{Rank}> extents{}, strides{};
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      extents[axis] = packed.extents[axis];
      strides[axis] = packed.strides[axis];
    }
    return {std::bit_cast<T*>(packed.word), extents, strides};
  }
};

#ifdef MPI_VERSION
template <>
struct unpacker<MPI_Comm> {
  static MPI_Comm unpack(const argument& packed) { return MPI_Comm_f2c(static_cast<MPI_Fint>(packed.word)); }
};
#endif

// Returns the error, or null. Each calling thread keeps a workspace of its own.
template <auto Program, class Target, class... Parameters>
const char* call(const argument* arguments, int threads) noexcept {
  thread_local std::string message;
  try {
    thread_local auto run = sdfgxx::compile<Program, Target, sdfgxx::options{.checked = true}>();
    omp_set_num_threads(threads);
    [&]<std::size_t... Position>(std::index_sequence<Position...>) {
      run(unpacker<Parameters>::unpack(arguments[Position])...);
    }(std::index_sequence_for<Parameters...>{});
    return nullptr;
  } catch (const std::exception& failure) {
    message = failure.what();
    return message.c_str();
  }
}

}  // namespace sdfgxx_torch
