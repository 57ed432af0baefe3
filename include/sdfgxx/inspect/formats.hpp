// The graph as code, as a picture, as a page and as DaCe's JSON.
#pragma once

#include "sdfgxx/inspect/code/gpu_source.hpp"
#include "sdfgxx/inspect/dace/exporter.hpp"
#include "sdfgxx/inspect/explain.hpp"
#include "sdfgxx/inspect/picture/dot.hpp"
#include "sdfgxx/inspect/picture/page.hpp"

namespace sdfgxx {
namespace detail::show {

// The function's own name, with no namespace and no template arguments.
SDFGXX_COLD inline std::string title_in(std::string_view signature) {
  const std::size_t start = signature.find("Program = ");
  std::string name;
  int depth = 0;
  for (const char letter : signature.substr(start == signature.npos ? signature.size() : start + 10)) {
    if (depth == 0 && (letter == ']' || letter == ';')) break;
    depth += std::string_view("<({").find(letter) != signature.npos ? 1 : 0;
    if (depth == 0 && letter != '&' && letter != ' ') letter == ':' ? name = "" : name += letter;
    depth -= std::string_view(">)}").find(letter) != signature.npos ? 1 : 0;
  }
  return name.empty() ? "program" : name;
}

template <auto Program>
  requires program<decltype(Program)>
std::string title_of() {
  return title_in(__PRETTY_FUNCTION__);
}

template <target Target>
constexpr const char* name_of_target() {
  if (gpu_target<Target>)
    return std::same_as<Target, cuda> ? "sx::cuda" : std::same_as<Target, hip> ? "sx::hip" : "sx::simt";
  return std::same_as<Target, cpu> ? "sx::cpu" : "sx::interpreter";
}

template <bool ForGpu>
std::string source_of(sdfg g, const std::string& title) {
  name_table names(g);
  return std::conditional_t<ForGpu, gpu_source_printer, source_printer>(g, names).print(title);
}

SDFGXX_COLD inline std::string dot_of(sdfg g, const std::string& title) {
  return dot_writer().write(state_artist(g).draw_program(), title);
}

inline namespace SDFGXX_BUILD {

template <program auto Program, target Target, options Options>
sdfg graph_of() {
  return outcome<final_stage<Program, Target, Options>>().thaw();
}

}  // namespace SDFGXX_BUILD
}  // namespace detail::show

inline namespace SDFGXX_BUILD {

// The loops or kernels after the passes, as C++ for people to read.
template <detail::program auto Program, detail::target Target = cpu, options Options = options{}>
std::string to_source() {
  using namespace detail::show;
  if constexpr (detail::is_sound<Program, Target, Options>)
    return source_of<detail::gpu_target<Target>>(graph_of<Program, Target, Options>(), title_of<Program>());
  return {};
}

// The graph after the passes, for Graphviz.
template <detail::program auto Program, detail::target Target = cpu, options Options = options{}>
std::string to_dot() {
  using namespace detail::show;
  if constexpr (detail::is_sound<Program, Target, Options>)
    return dot_of(graph_of<Program, Target, Options>(), title_of<Program>());
  return {};
}

// It reads the program's source files, by the paths that the compiler was given.
template <detail::program auto Program, detail::target Target = cpu, options Options = options{}>
std::string to_html() {
  using namespace detail::show;
  if constexpr (detail::is_sound<Program, Target, Options>)
    return page_writer().write({title_of<Program>(), name_of_target<Target>(), explain<Program, Target, Options>(),
                                to_source<Program, Target, Options>(),
                                detail::outcome<detail::validated_stage<Program>>().thaw(),
                                graph_of<Program, Target, Options>()});
  return {};
}

// The program as written, so the target and the options make no difference.
template <detail::program auto Program, detail::target Target = cpu, options Options = options{}>
std::string to_sdfg() {
  using namespace detail::show;
  if constexpr (detail::is_sound<Program, interpreter, options{}>)
    return dace::exporter(graph_of<Program, interpreter, options{}>()).write(title_of<Program>());
  return {};
}

}  // namespace SDFGXX_BUILD
}  // namespace sdfgxx
