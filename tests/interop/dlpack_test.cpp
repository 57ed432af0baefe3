#include <sdfgxx/interop/dlpack.hpp>

#include "programs.hpp"

TEST_CASE("a DLPack tensor is taken with its strides and its offset") {
  std::vector<double> in{0, 1, 2, 3, 4, 5, 6}, out(6);
  std::int64_t shape[]{2, 3};
  // [arguments]
  const DLTensor packed{in.data(), {kDLCPU, 0}, 2, {kDLFloat, 64, 1}, shape, nullptr, sizeof(double)};
  const auto by_columns = sx::view(out.data(), 2, 3).column_major();
  sx::run<number_cells>(packed, sx::to_dlpack(by_columns));
  // [/arguments]
  CHECK(is_numbered(by_columns, sx::view(in.data() + 1, 2, 3), 2, 3));

  out.assign(6, 0);
  const DLManagedTensor managed{sx::to_dlpack(by_columns), nullptr, [](DLManagedTensor*) { FAIL("deleted"); }};
  sx::run<number_cells>(sx::arg<"out">(managed), sx::arg<"in">(packed));
  CHECK(is_numbered(by_columns, sx::view(in.data() + 1, 2, 3), 2, 3));
}

TEST_CASE("a DLPack tensor that does not suit its argument is refused") {
  std::vector<double> cells(4);
  const sx::view line(cells.data(), 3);
  const auto run_after = [&](const auto& change) {
    DLTensor tensor = sx::to_dlpack(line);
    change(tensor);
    sx::run<add_positions>(tensor);
  };
  CHECK_REFUSED("'line' has rank 2, but must have 1", run_after([](DLTensor& t) { t.ndim = 2; }));
  CHECK_REFUSED("'line' holds int64, but must hold float64", run_after([](DLTensor& t) { t.dtype.code = kDLInt; }));
  CHECK_REFUSED("holds float64 x 4", run_after([](DLTensor& t) { t.dtype.lanes = 4; }));
  CHECK_REFUSED("this target cannot reach", run_after([](DLTensor& t) { t.device = {kDLCUDA, 0}; }));
  CHECK_REFUSED("not aligned", run_after([](DLTensor& t) { t.byte_offset = 3; }));
  CHECK_REFUSED("has no shape", run_after([](DLTensor& t) { t.shape = nullptr; }));
  CHECK_REFUSED("its pointer is null", run_after([](DLTensor& t) { t.data = nullptr, t.byte_offset = 8; }));

  // Debian's header predates DLManagedTensorVersioned, whose members these are.
  struct versioned {
    struct {
      std::uint32_t major, minor;
    } version;
    std::uint64_t flags;
    DLTensor dl_tensor;
  };
  CHECK_REFUSED("is read-only", sx::run<add_positions>(versioned{{1, 0}, 1, sx::to_dlpack(line)}));
  CHECK_REFUSED("is of DLPack 2", sx::run<add_positions>(versioned{{2, 0}, 0, sx::to_dlpack(line)}));
  CHECK(cells == std::vector<double>(4));
}
