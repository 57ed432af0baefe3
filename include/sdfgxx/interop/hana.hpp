// A struct that Boost.Hana reflects, as arguments: each member goes to the argument of its name, if there is one.
#pragma once

#include <boost/hana/accessors.hpp>
#include <boost/hana/adapt_struct.hpp>
#include <boost/hana/define_struct.hpp>
#include <boost/hana/first.hpp>
#include <boost/hana/second.hpp>
#include <boost/hana/string.hpp>
#include <boost/hana/unpack.hpp>
#include <tuple>

#include "sdfgxx/sdfgxx.hpp"

namespace sdfgxx::detail {

template <class Key, class X>
  requires std::is_empty_v<Key>
struct named_member {
  static constexpr const char* name = Key::c_str();
  static constexpr bool is_named_argument = true;
  X& passed;
};

template <class X>
  requires(boost::hana::Struct<X>::value && !plainly_viewable<X>)
struct adapter<X> {
  static auto members_of(auto& x) {
    return boost::hana::unpack(boost::hana::accessors<X>(), [&](const auto&... member) {
      return std::tuple(named(boost::hana::first(member), boost::hana::second(member)(x))...);
    });
  }

 private:
  template <class Key, std::destructible Member>
    requires std::is_empty_v<Key>
  static named_member<Key, Member> named(Key /*key*/, Member& member) {
    return {member};
  }
};

}  // namespace sdfgxx::detail
