// The manual's calls on a GPU. It is compiled and linked; only a machine with a GPU can run it.
#include <sdfgxx/mpi.hpp>
#include <sdfgxx/nccl.hpp>
#include <vector>

namespace sx = sdfgxx;

constexpr void crop(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto image = g.input<float>("image", H, W);
  g.output<float>("out", H - 2, W - 2) = image.slice({1, H - 1}, {1, W - 1});
}

void from_the_host(sx::view<const float, 2> image, sx::view<float, 2> out) {
  // [host]
  auto run = sx::compile<crop, sx::cuda>();
  run(image, out);  // Host views: copied in, computed, copied out.
  // [/host]
}

void in_place(const float* pixels, float* pointer, int h, int w, cudaStream_t stream) {
  // [device]
  sx::buffer<float, 2, sx::cuda> image(h, w);  // Device memory, zero at first.
  image.copy_from(sx::view(pixels, h, w));

  auto run = sx::compile<crop, sx::cuda>();
  run.on(stream)(image, sx::device_view(pointer, h - 2, w - 2));  // Only enqueues.
  run.wait();                                                     // Throws what went wrong.
  // [/device]
}

void communicators(MPI_Comm mpi_comm, const decltype(sx::nccl_communicator::make_id())& bytes, int rank, int size) {
  // [nccl]
  sx::nccl_communicator from_mpi(mpi_comm);          // With its grid, if it has one.
  sx::nccl_communicator from_id(bytes, rank, size);  // One rank made the bytes with make_id().
  from_id.set_grid({{2, true}, {4, false}});         // Extents, and whether each is periodic.
  // [/nccl]
}

int main() {
  std::vector<float> image{1, 2, 3, 4, 5, 6, 7, 8, 9}, out(1);
  from_the_host(sx::view(image.data(), 3, 3), sx::view(out.data(), 1, 1));
  return out[0] == 5 ? 0 : 1;
}
