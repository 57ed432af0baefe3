// Writes programs in every format, each with its arguments before and after a run on the interpreter.
//   write_cases FOLDER SEEDS
#include <filesystem>
#include <fstream>
#include <sdfgxx/inspect.hpp>

#include "programs.hpp"
#include "random/boundaries.hpp"
#include "random/columns.hpp"
#include "random/interpret.hpp"
#include "stencils/arguments.hpp"
#include "stencils/programs.hpp"
#include "streams/programs.hpp"

namespace {

namespace detail = sx::detail;
namespace show = detail::show;

class example {
 public:
  example(const std::filesystem::path& root, const std::string& name, const detail::program auto& write)
      : folder_(root / name), written_(valid_graph(write)), g(prepared_graph(write)) {
    detail::consume_all_in_rounds(g);
    detail::grow_to(memory_.arrays, g.containers.size());
    std::filesystem::create_directories(folder_);
    write_formats(prepared_graph(write), prepared_for_gpu(write));
  }

  void run_on(std::destructible auto arguments) {
    detail::id next = 0;
    const auto enter = [&](auto argument) {
      while (!g.containers[next].is_argument()) ++next;
      enter_argument(memory_.arrays[next++], argument);
    };
    std::apply([&](auto... cells) { (enter(cells), ...); }, arguments.views(false));
    run();
  }

  // Sizes count up from 7, and cells are small multiples of a quarter.
  void run_on_anything() {
    dice roll(1);
    std::int64_t size = 7;
    std::vector<std::vector<std::complex<double>>> homes;
    for (detail::id c = 1; c < g.containers.size(); ++c) {
      const detail::container& own = g.containers[c];
      detail::array_state& array = memory_.arrays[c];
      if (own.kind <= detail::role::scalar && is_integer(own.type)) array.set_number(size++);
      if (own.kind == detail::role::scalar && !is_integer(own.type))
        store_number(own.type, array.own_cell, {0, 0.3, 0});
      if (!own.is_array_argument()) continue;
      for (int axis = 0; axis < own.rank; ++axis) array.extent[axis] = value_of(g.extent(c, axis));
      pack(array, own.rank, false);
      array.data = homes.emplace_back(cells_in(c)).data();
      for (std::size_t i = 0; i < cells_in(c); ++i) {
        const detail::number x{roll.between(-4, 4), roll.between(-12, 12) / 4.0, roll.between(-4, 4) / 4.0};
        store_number(own.type, detail::cell_address(array.data, std::int64_t(i), bytes_of(own.type)), x);
      }
    }
    run();
  }

 private:
  std::int64_t value_of(detail::id formula) {
    return evaluate_formula(g.nodes.begin(), formula,
                            [&](const detail::node& leaf) { return memory_.arrays[int(leaf.immediate)].integer(); });
  }

  std::size_t cells_in(detail::id c) {
    std::int64_t cells = 1;
    for (int axis = 0; axis < g.containers[c].rank; ++axis) cells *= memory_.arrays[c].extent[axis];
    return std::size_t(cells);
  }

  void write_formats(detail::sdfg for_cpu, detail::sdfg for_gpu) {
    for_gpu.for_gpu = true;
    compiled::run_steps(for_gpu);
    compiled::run_steps(for_cpu);
    std::ofstream(folder_ / "program.sdfg") << show::dace::exporter(g).write("program");
    std::ofstream(folder_ / "program.dot") << show::dot_of(for_cpu, "program");
    std::ofstream(folder_ / "gpu.cpp") << show::source_of<true>(for_gpu, "program");
    const std::string reasons = compiled::explanation_of(for_cpu), code = show::source_of<false>(for_cpu, "program");
    std::ofstream(folder_ / "program.html")
        << show::page_writer().write({"program", "sx::cpu", reasons, code, written_, for_cpu});
    consume_all_in_rounds(for_cpu);
    std::ofstream(folder_ / "cpu.cpp") << show::source_of<false>(for_cpu, "program");
  }

  void run() {
    detail::admission door;
    door.prepare(view_of(g));
    door.admit(view_of(g), memory_.arrays.begin());
    write_arguments("before");
    detail::graph_interpreter(g, memory_, nullptr).run();
    write_arguments("after");
  }

  // A line for each symbol and argument: its role, name, type and extents. The cells have a file of their own.
  void write_arguments(const std::string& moment) {
    std::ofstream list(folder_ / "arguments.txt");
    show::name_table names(g);
    for (detail::id c = 1; c < g.containers.size(); ++c) {
      const detail::container& own = g.containers[c];
      const detail::array_state& array = memory_.arrays[c];
      if (own.kind > detail::role::inout) continue;
      constexpr const char* roles[] = {"symbol", "scalar", "input", "output", "output"};
      list << roles[int(own.kind)] << ' ' << names.of(c) << ' ' << show::cpp_name_of(own.type);
      for (int axis = 0; axis < own.rank; ++axis) list << ' ' << array.extent[axis];
      list << '\n';
      const void* const cells = own.is_array_argument() ? array.data : array.own_cell;
      std::ofstream(folder_ / (names.of(c) + "." + moment), std::ios::binary)
          .write(static_cast<const char*>(cells), std::streamsize(cells_in(c)) * bytes_of(own.type));
    }
  }

  std::filesystem::path folder_;
  detail::sdfg written_, g;
  detail::workspace memory_;
};

void write_random(const std::filesystem::path& root, int seed) {
  const auto add = [&](const char* family, const auto& write, const auto& arguments) {
    example(root, std::to_string(seed) + "_" + family, write).run_on(arguments);
  };
  using word = std::uint32_t;
  add("words", [&](sx::graph& g) { program_writer<word>(g, seed).write(); }, random_arguments<word>(1 + seed % 3, 2));
  add(
      "reals", [&](sx::graph& g) { program_writer<double>(g, 1'000'000 + seed).write(); },
      random_arguments<double>(2, 3));
  add("columns", [&](sx::graph& g) { column_writer<word>(g, seed).write(); }, column_arguments<word>(seed, 2, 5, 6));
  add("borders", [&](sx::graph& g) { boundary_writer(g, seed).write(); }, boundary_arguments(6, 30, seed % 6));
  add(
      "stencil", [&](sx::graph& g) { write_stencil_program<word, 2>(g, seed, seed % 5); },
      stencil_arguments<word, 2>(seed, 24, 7));
  add("streams", [&](sx::graph& g) { stream_writer(g, seed).write(); }, stream_arguments(seed, 1 + seed % 23));
}

}  // namespace

int main(int count, char** words) {
  if (count != 3) return 2;
  using named_program = std::pair<const char*, void (*)(sx::graph&)>;
  for (const auto& [name, write] : {named_program{"functions", functions},
                                    {"integers", integers},
                                    {"other_types", other_types},
                                    {"control_flow", control_flow},
                                    {"sized_by_data", sized_by_data},
                                    {"references", references},
                                    {"reductions", reductions},
                                    {"windows", windows},
                                    {"awkward_names", awkward_names},
                                    {"opaque", opaque}})
    example(words[1], name, write).run_on_anything();
  for (int seed = 0; seed < std::stoi(words[2]); ++seed) write_random(words[1], seed);
}
