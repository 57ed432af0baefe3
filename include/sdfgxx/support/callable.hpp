// Concepts for the lambdas that passes hand around. The standard's take a tenth of the library's time to include.
#pragma once

namespace sdfgxx::detail {

template <class F, class... Arguments>
concept callable = requires(const F& f, Arguments... arguments) { f(arguments...); };

}  // namespace sdfgxx::detail
