// Draws a picture as SVG, from the innermost boxes out.
#pragma once

#include "sdfgxx/inspect/picture/figure.hpp"
#include "sdfgxx/inspect/picture/layers.hpp"

namespace sdfgxx::detail::show {

// Its top left corner is at the origin.
struct drawing {
  int width = 0, height = 0;
  std::string markup;
};

inline constexpr int line_height = 15, box_margin = 12;

// Of 12-pixel monospace, rounded up.
SDFGXX_COLD inline int width_of(const strings& lines) {
  int letters = 0;
  for (const std::string& line : lines) letters = std::max(letters, count_letters(line));
  return letters * 73 / 10;
}

inline int height_of(const strings& lines) { return line_height * static_cast<int>(lines.size()); }

SDFGXX_COLD inline std::string svg_text(const strings& lines, int x, int top, const char* style) {
  std::string markup;
  for (const std::string& line : lines)
    markup +=
        join({"<text class='", style, "' x='", x, "' y='", (top += line_height) - 4, "'>", in_markup(line), "</text>"});
  return markup;
}

SDFGXX_COLD inline std::string svg_frame(int width, int height, int radius, const char* fill, const char* stroke) {
  return join(
      {"<rect width='", width, "' height='", height, "' rx='", radius, "' fill='", fill, "' stroke='", stroke, "'/>"});
}

// What the page's script pairs a figure and a line of source by.
SDFGXX_COLD inline std::string key_of(place where) { return in_markup(join({where.file, ":", where.line})); }

inline drawing draw_svg(const figure& own);

class box_drawing {
 public:
  SDFGXX_COLD explicit box_drawing(const figure& box) : box_(box) {
    for (const figure& part : box.parts) parts_.push_back(draw_svg(part));
    place_parts();
    for (const arrow& own : box.arrows) routes_.push_back(route(own));
    layout_.arrange();
    const int slant = box.is_scope() ? 2 * box_margin : 0;
    width_ = std::max(layout_.width, width_of(box.lines) + slant) + 2 * box_margin;
    left_ = (width_ - layout_.width) / 2;
    head_ = box.lines.empty() ? 0 : height_of(box.lines) + 8;
    top_ = head_ + (box.is_scope() ? layered_layout::gap : 4);
    foot_ = top_ + layout_.tops.back();
  }

  SDFGXX_COLD drawing draw() const {
    const paint look = paint_for(box_.kind);
    const int height = foot_ + (box_.is_scope() ? 10 : 0);
    std::string markup = box_.kind == shape::program ? "" : svg_frame(width_, height, 8, look.inside, look.stroke);
    if (box_.is_scope())
      markup = join({"<rect y='",       head_,      "' width='",  width_,       "' height='",
                     foot_ - head_,     "' fill='", look.inside,  "' stroke='", look.stroke,
                     "'/><path fill='", look.fill,  "' stroke='", look.stroke,  "' d='M12 0H",
                     width_ - 12,       "L",        width_,       " ",          head_,
                     "H0ZM0 ",          foot_,      "H",          width_,       "l-6 10H6Z'/>"});
    markup += box_.is_scope() ? svg_text(box_.lines, width_ / 2, 4, "middle") : svg_text(box_.lines, 10, 4, "heading");
    for (std::size_t i = 0; i < routes_.size(); ++i) markup += draw_arrow(box_.arrows[i], routes_[i]);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const spot& at = layout_.spots[i];
      markup += join({"<g transform='translate(", x_of(at) - at.width / 2, " ", top_ + layout_.top_of(at), ")'>",
                      parts_[i].markup, "</g>"});
    }
    return {width_, height, markup};
  }

 private:
  using path = std::vector<std::size_t>;  // The spots between its ends. The first has the label.

  // Parts take the odd layers, and labels the even ones. An array with no input stands just above its first reader.
  SDFGXX_COLD void place_parts() {
    std::vector<int> layers(parts_.size(), 1), lowest(parts_.size(), INT32_MAX);
    const auto at = [](std::vector<int>& all, int part) -> int& { return all[static_cast<std::size_t>(part)]; };
    for (const arrow& own : box_.arrows)
      if (own.from != rim && own.to != rim) at(layers, own.to) = std::max(at(layers, own.to), at(layers, own.from) + 2);
    for (const arrow& own : box_.arrows)
      if (own.from != rim && own.to != rim)
        at(lowest, own.from) = std::min(at(lowest, own.from), at(layers, own.to) - 2);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      if (layers[i] == 1 && lowest[i] != INT32_MAX && box_.parts[i].kind <= shape::transient) layers[i] = lowest[i];
      layout_.add(layers[i], parts_[i].width, parts_[i].height);
      last_layer_ = std::max(last_layer_, layers[i]);
    }
  }

  const spot& spot_of(int part) const { return layout_.spots[static_cast<std::size_t>(part)]; }
  int x_of(const spot& at) const { return left_ + static_cast<int>(at.x); }

  SDFGXX_COLD path route(const arrow& own) {
    const int first = own.from == rim ? 0 : spot_of(own.from).layer + 1;
    const int last = own.to == rim ? last_layer_ + 1 : spot_of(own.to).layer - 1;
    path spots;
    for (int layer = first; layer <= last; ++layer) {
      const bool has_label = layer == first && !own.label.empty();
      spots.push_back(layout_.add(layer, has_label ? width_of({own.label}) : 0, has_label ? line_height : 0));
      if (layer > first || own.from != rim)
        layout_.link(layer > first ? spots.end()[-2] : static_cast<std::size_t>(own.from), spots.back());
    }
    if (own.to != rim) layout_.link(spots.back(), static_cast<std::size_t>(own.to));
    return spots;
  }

  // Where an arrow that comes from `x` meets a part.
  int port(int part, int x) const {
    if (part == rim) return x;
    const int middle = x_of(spot_of(part)), reach = std::max(spot_of(part).width / 2 - 20, 0);
    return std::clamp(x, middle - reach, middle + reach);
  }

  SDFGXX_COLD std::string draw_arrow(const arrow& own, const path& spots) const {
    constexpr const char* styles[] = {"cells", "update", "value", "control"};
    const spot& first = layout_.spots[spots[0]];
    int x = port(own.from, x_of(first)), y = head_;
    std::string steps = join({"M", x, " ", y});
    if (own.from != rim) {
      const spot& from = spot_of(own.from);
      steps = join({"M", x, " ", top_ + layout_.top_of(from) + from.height, "V", y = top_ + layout_.bottom_of(from)});
    }
    const auto bend_to = [&](int next_x, int next_y) {
      steps += join({"C", x, " ", (y + next_y) / 2, " ", next_x, " ", (y + next_y) / 2, " ", next_x, " ", next_y});
      x = next_x;
    };
    for (const std::size_t i : spots) {
      bend_to(x_of(layout_.spots[i]), top_ + layout_.top_of(layout_.spots[i]));
      steps += join({"V", y = top_ + layout_.bottom_of(layout_.spots[i])});
    }
    const int end = own.to == rim ? foot_ : top_ + layout_.top_of(spot_of(own.to));
    bend_to(port(own.to, x), end - 5);
    const std::string line = join({"<path class='arrow ", styles[static_cast<int>(own.kind)], "' d='", steps, "'/>",
                                   "<path class='tip' d='M", x, " ", end, "l-3.5 -6h7Z'/>"});
    if (own.label.empty()) return line;
    const int top = top_ + layout_.top_of(first);
    return join({line, "<path fill='", paint_for(box_.kind).inside, "' d='M", x_of(first) - 2, " ", top, "h4v",
                 line_height, "h-4Z'/>", svg_text({own.label}, x_of(first), top, "memlet")});
  }

  const figure& box_;
  std::vector<drawing> parts_;
  std::vector<path> routes_;
  layered_layout layout_;
  int last_layer_ = 0, width_ = 0, left_ = 0, head_ = 0, top_ = 0, foot_ = 0;
};

SDFGXX_COLD inline drawing draw_node(const figure& own) {
  const paint look = paint_for(own.kind);
  const bool is_array = own.kind <= shape::transient;
  const int width = width_of(own.lines) + (is_array ? 36 : 20), height = height_of(own.lines) + 12;
  return {width, height,
          svg_frame(width, height, is_array ? height / 2 : 3, look.fill, look.stroke) +
              svg_text(own.lines, is_array ? width / 2 : 10, 6, is_array ? "middle" : "code")};
}

inline drawing draw_svg(const figure& own) {
  drawing made = own.is_box() ? box_drawing(own).draw() : draw_node(own);
  const std::string key = own.where.line != 0 ? join({" data-line='", key_of(own.where), "'"}) : "";
  made.markup = join({"<g class='", paint_for(own.kind).name, "'", key, ">", made.markup, "</g>"});
  return made;
}

}  // namespace sdfgxx::detail::show
