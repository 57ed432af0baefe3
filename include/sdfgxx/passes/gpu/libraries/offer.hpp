// Puts each nest that a GPU's library can compute on the other side of a library branch. It is tiled there as anywhere,
// and stands by for a call that the library declines.
#pragma once

#include <utility>

#include "sdfgxx/passes/choose_attention.hpp"
#include "sdfgxx/passes/gpu/libraries/attention.hpp"
#include "sdfgxx/passes/gpu/libraries/convolution.hpp"
#include "sdfgxx/passes/gpu/libraries/product.hpp"
#include "sdfgxx/passes/gpu/libraries/set_apart.hpp"
#include "sdfgxx/passes/lift_products.hpp"
#include "sdfgxx/passes/remove_dead_code.hpp"

namespace sdfgxx::detail {

struct library_offer : contraction {
  id whole = 0;        // The description of a call that does all that the nest does.
  id unrectified = 0;  // Of one that leaves the ReLU to a kernel.
  array_cell target{};
};

constexpr void offer_call(sdfg& g, id nest, id description) {
  offer_to_library(g, 0, nest);
  g.at(nest).index = description;
}

// The nest keeps its own ReLU, since a second one changes nothing.
constexpr void rectify_after(sdfg& g, const library_offer& offer, const list<id>& counts) {
  const statement own = g.at(offer.anchor);
  const id target = offer.target.container, index = offer.target.index;
  builder code(g, g.level_of(own.value), own.where);
  code.nest(act::map, counts, [&](const list<id>&) {
    const scalar type = g.containers[target].type, wide = promoted(type);
    const id value = cast_to(g, wide, code.read(target, index));
    code.store(target, index, cast_to(g, type, make(g, op::max, wide, value, g.real(0, wide))));
  });
  g.at(offer.anchor).next = 0;
  offer_call(g, offer.anchor, offer.unrectified);
  code.insert_after(offer.anchor);
  if (offer.whole != 0) {
    const id second_choice = g.add(g.at(offer.anchor));
    g.at(offer.anchor).index = offer.whole;
    g.at(offer.anchor).otherwise = second_choice;
  }
  g.at(offer.whole != 0 ? offer.anchor : g.at(offer.anchor).next).next = own.next;
}

constexpr void make_offer(sdfg& g, const library_offer& offer) {
  list<id> counts;
  for (const id counter : counters_of(g, offer.outputs)) counts.push(g.count_of(counter));
  offer.unrectified != 0 ? rectify_after(g, offer, counts) : offer_call(g, offer.anchor, offer.whole);
  g.notes.push({verdict::offered_to_library, offer.anchor});
}

// Only the host calls a library.
constexpr bool may_be_offered(const sdfg& g, const provenance& versions, const contraction& found) {
  for (const id loop : found.outputs)
    if (g.at(loop).hint.schedule != schedule::automatic) return false;
  return !found.outputs.empty() && !versions.is_in_a_map(found.anchor);
}

constexpr library_offer offer_for(sdfg& g, const contraction& found, linear_outcome outcome) {
  library_offer offer{found, 0, 0, outcome.target};
  if (outcome.target.container == 0) return {};
  if (g.gpu_libraries.convolutions) offer.whole = describe_convolution(g, found, outcome);
  const bool rectifies = std::exchange(outcome.rectifies, false);
  if (offer.whole != 0 && rectifies) offer.unrectified = describe_convolution(g, found, outcome);
  if (offer.whole == 0 && g.gpu_libraries.products)
    (rectifies ? offer.unrectified : offer.whole) = describe_product(g, found, outcome);
  if (offer.whole == 0 && offer.unrectified == 0) offer.anchor = 0;
  return offer;
}

constexpr library_offer offer_for(sdfg& g, const provenance& versions, const contraction& found) {
  if (!may_be_offered(g, versions, found) || !deserves_a_kernel(g, found)) return {};
  return offer_for(g, found, linear_outcome_of(g, versions, found));
}

// Whether a library would take the sums alone. Few convolutions of 16-bit cells give floats.
constexpr bool gains_by_setting_apart(sdfg& g, const provenance& versions, const contraction& found) {
  if (!may_be_offered(g, versions, found) || !deserves_a_kernel(g, found) || !can_set_apart(g, found)) return false;
  if (offer_for(g, versions, found).anchor != 0) return false;
  const id stand_in = g.containers.push({.type = g[g.at(found.site).value].type});
  const linear_outcome stored{{stand_in, g.tuple(counters_of(g, found.outputs))}};
  const bool is_narrow = without_widening(g, found.left) != found.left;
  const bool gains = (g.gpu_libraries.products && describe_product(g, found, stored) != 0) ||
                     (g.gpu_libraries.convolutions && !is_narrow && describe_convolution(g, found, stored) != 0);
  g.containers.pop();
  return gains;
}

// Before the products are lifted.
constexpr void offer_products_to_gpu_libraries(sdfg& g) {
  if (!g.has_products || !(g.gpu_libraries.products || g.gpu_libraries.convolutions)) return;
  bool has_moved = false;
  const auto find_fused = [&](const provenance& versions, contraction found) {
    if (!gains_by_setting_apart(g, versions, found)) found.anchor = 0;
    return found;
  };
  for_each_contraction<contraction>(g, find_fused, [&](const contraction& found) {
    sum_mover(g, found).move();
    has_moved = true;
  });
  if (has_moved) remove_dead_code(g);
  const auto find = [&](const provenance& versions, const contraction& found) { return offer_for(g, versions, found); };
  for_each_contraction<library_offer>(g, find, [&](const library_offer& offer) { make_offer(g, offer); });
}

// Before attention is tiled.
constexpr void offer_attention_to_gpu_libraries(sdfg& g) {
  if (!g.has_products || !g.gpu_libraries.attention) return;
  const auto find = [&](const provenance& versions, const contraction& product) -> library_offer {
    const int notes = g.notes.size();
    const attention found = choose_attention(g, versions, product);
    g.notes.truncate(notes);  // Tiling makes them again.
    if (found.anchor == 0 || !may_be_offered(g, versions, found)) return {};
    library_offer offer{found, attention_describer(g, versions, found).describe()};
    if (offer.whole == 0) offer.anchor = 0;
    return offer;
  };
  for_each_contraction<library_offer>(g, find, [&](const library_offer& offer) { make_offer(g, offer); });
}

}  // namespace sdfgxx::detail
