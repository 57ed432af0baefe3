// Turns a program's fault into a compiler error, or into text.
#pragma once

#include <string>

#include "sdfgxx/driver/stages.hpp"
#include "sdfgxx/runtime/messages.hpp"

namespace sdfgxx {
namespace detail {

template <int Line>
struct line {};

// Compilers print template arguments, which is the only way to get a number or a name into an error.
template <class Line, class Name>
  requires std::is_empty_v<Line> && std::is_empty_v<Name>
inline constexpr bool is_right = false;

template <char... Letter>
struct name {};

template <fault Kind, int Line, std::default_initializable Name>
struct fault_report;

#define SDFGXX_FAULT_REPORT(kind, sentence)                         \
  template <int Line, std::default_initializable Name>              \
  struct fault_report<fault::kind, Line, Name> {                    \
    static_assert(is_right<line<Line>, Name>, "sdfgxx: " sentence); \
  };
SDFGXX_FAULTS(SDFGXX_FAULT_REPORT)
#undef SDFGXX_FAULT_REPORT

template <stage Stage, id At, char... Letter>
constexpr auto spell() {
  constexpr char next = outcome<Stage>().text[At];
  if constexpr (next == '\0' || sizeof...(Letter) == 32) {
    return name<Letter...>{};
  } else {
    return spell<Stage, At + 1, Letter..., next>();
  }
}

// Operators cannot ask for their caller's line, so for their faults the line on record is only the nearest before.
constexpr bool has_inexact_line(fault kind) {
  return fault::reassigned_value <= kind && kind <= fault::division_by_zero;
}

template <program auto Program>
constexpr bool trace_up_to_fault() {
  tracer strict;
  strict.stop_at_fault = true;
  return trace(Program, strict).problem.kind == fault::none;
}

template <program auto Program, stage Checked>
consteval bool report_any_fault() {
  constexpr finding problem = outcome<Checked>().problem;
  if constexpr (problem.kind != fault::none) {
    using subject = decltype(spell<Checked, problem.name>());
    [[maybe_unused]] constexpr fault_report<problem.kind, problem.where.line, subject> report;
    if constexpr (has_inexact_line(problem.kind)) static_assert(trace_up_to_fault<Program>());
  }
  return problem.kind == fault::none;
}

// False after an error, so that nothing more is instantiated.
template <program auto Program, target Target, options Options>
inline constexpr bool is_sound =
    report_any_fault<Program, checked_stage<Program, Target, Options.checked || std::same_as<Target, interpreter>>>();

}  // namespace detail

// What is wrong with a program, or nothing.
template <detail::program auto Program, detail::target Target = cpu>
std::string diagnose() {
  constexpr const auto& g = detail::outcome<detail::checked_stage<Program, Target, false>>();
  const detail::finding problem = g.problem;
  if (problem.kind == detail::fault::none) return {};
  const std::string subject = problem.name != 0 ? detail::join({"'", g.text.items + problem.name, "': "}) : "";
  return detail::join({text_of(problem.where), ": ", subject, sentence_for(problem.kind)});
}

}  // namespace sdfgxx
