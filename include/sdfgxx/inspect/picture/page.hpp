// One page of HTML that needs nothing else: the graph before and after the passes, the reasons, and the source.
#pragma once

#include <sys/stat.h>

#include <cstdio>
#include <map>

#include "sdfgxx/driver/stats.hpp"
#include "sdfgxx/inspect/picture/page_style.hpp"
#include "sdfgxx/inspect/picture/states.hpp"
#include "sdfgxx/inspect/picture/svg.hpp"

namespace sdfgxx::detail::show {

// Empty unless it is a regular file. It ends with a line break.
SDFGXX_COLD inline std::string contents_of(const std::string& path) {
  struct stat about{};
  std::FILE* const file =
      stat(path.c_str(), &about) == 0 && S_ISREG(about.st_mode) ? std::fopen(path.c_str(), "rb") : nullptr;
  if (file == nullptr) return {};
  std::string all(static_cast<std::size_t>(about.st_size), '\0');
  all.resize(std::fread(all.data(), 1, all.size(), file));
  return std::fclose(file) == 0 ? all + (all.ends_with('\n') ? "" : "\n") : "";
}

struct page_contents {
  std::string title, target, reasons, code;
  sdfg before, after;
};

class page_writer {
 public:
  SDFGXX_COLD std::string write(page_contents contents) {
    for (const id s : contents.before.everything(contents.before.body)) remember(contents.before.at(s).where);
    for (const container& declared : contents.before.containers) remember(declared.where);
    const statistics before = statistics_of(contents.before), after = statistics_of(contents.after);
    add({"<!DOCTYPE html>\n<html lang='en'><meta charset='utf-8'>",
         "<meta name='viewport' content='width=device-width'><title>", in_markup(contents.title), "</title><style>",
         page_style, "</style>\n<header><h1>", in_markup(contents.title), "</h1><span>for ", contents.target,
         "</span>"});
    add_change("kernels", before.kernels, after.kernels);
    add_change("stored transients", before.transients, after.transients);
    add_change("states", before.states, after.states);
    add({"</header>\n<main><section><h2>Source</h2><div class='scroll'>"});
    for (const auto& [file, lines] : lines_) add_source(file, lines);
    add({"</div></section>\n<section><h2>What the passes decided</h2><div class='scroll'>"});
    add_reasons(contents.reasons);
    add({"</div></section>\n"});
    add_legend();
    add_picture("As written", contents.before);
    add_picture("After the passes", contents.after);
    add({"<section class='wide'><h2>As it runs</h2><pre class='scroll'>"});
    for (const std::string& line : lines_of(contents.code)) add({in_markup(line), "\n"});
    add({"</pre></section></main>\n<script>", page_script, "</script></html>\n"});
    return page_;
  }

 private:
  // Lines before and after each one that the graph names.
  static constexpr int context = 3, longest_line = 400;

  SDFGXX_COLD void add(std::initializer_list<phrase> words) { page_ += join(words); }

  SDFGXX_COLD void remember(place where) {
    if (where.line != 0) lines_[where.file].insert(where.line);
  }

  SDFGXX_COLD void add_change(const char* what, int before, int after) {
    add({"<span>", what, " ", before, " → <b>", after, "</b></span>"});
  }

  SDFGXX_COLD void add_source(const std::string& file, const id_set& named) {
    add({"<h3>", in_markup(file), "</h3>"});
    const strings source = lines_of(contents_of(file));
    if (source.empty()) return add({"<p>It cannot be read from the folder where this page was made.</p>"});
    add({"<pre>"});
    int number = 0, last_shown = 0;
    for (std::string line : source) {
      bool is_near = false;
      for (int other = std::max(++number - context, 0); other <= number + context; ++other)
        is_near |= named.contains(other);
      if (!is_near) continue;
      if (last_shown != 0 && last_shown != number - 1) add({"<span><i>⋮</i></span>"});
      last_shown = number;
      if (line.ends_with('\r')) line.pop_back();
      for (std::size_t at = 0; (at = line.find('\t', at)) != line.npos;) line.replace(at, 1, 4, ' ');
      const std::string key = named.contains(number) ? join({" data-line='", key_of({file.c_str(), number}), "'"}) : "";
      add({"<span", key, "><i>", number, "</i>", in_markup(shortened(printable(line), longest_line)), "</span>"});
    }
    add({"</pre>"});
  }

  // The first place that it names.
  SDFGXX_COLD std::string key_in(const std::string& reason) const {
    for (const auto& [file, named] : lines_) {
      const std::string start = join({" ", file.substr(file.rfind('/') + 1), ":"});
      const std::size_t at = reason.find(start);
      int line = 0;
      if (at != reason.npos) std::from_chars(reason.data() + at + start.size(), reason.data() + reason.size(), line);
      if (line > 0) return join({" data-line='", key_of({file.c_str(), line}), "'"});
    }
    return {};
  }

  // The pictures show the states, which come last.
  SDFGXX_COLD void add_reasons(const std::string& explanation) {
    const strings lines = lines_of(std::string_view(explanation).substr(0, explanation.rfind("\nStates:\n") + 1));
    if (lines.size() <= 1) return add({"<p>There was nothing to change.</p>"});
    for (std::size_t i = 1; i < lines.size(); ++i) {
      if (lines[i].starts_with("  ")) {
        add({"<li", key_in(lines[i]), ">", in_markup(lines[i].substr(2)), "</li>"});
      } else {
        add({i > 1 ? "</ul>" : "", "<h3>", in_markup(lines[i]), "</h3><ul>"});
      }
    }
    add({"</ul>"});
  }

  SDFGXX_COLD void add_legend() {
    constexpr const char* meanings[] = {"argument", "transient",      "tasklet", "call or jump",
                                        "map",      "loop or branch", "state"};
    add({"<div class='legend'>"});
    for (int kind = 0; kind <= static_cast<int>(shape::state); ++kind) {
      const paint look = paint_for(static_cast<shape>(kind));
      add({"<span style='background:", *look.fill != '\0' ? look.fill : look.inside, ";border-color:", look.stroke,
           "'>", meanings[kind], "</span>"});
    }
    add({"An arrow names the cells that it moves; a dashed one accumulates. s, s2, … are sizes and bounds. ",
         "Click anything to find its line.</div>\n"});
  }

  SDFGXX_COLD void add_picture(const char* heading, sdfg& g) {
    const drawing made = draw_svg(state_artist(g).draw_program());
    add({"<section><h2>", heading, "<label><input type='checkbox'> full size</label></h2><div class='scroll picture'>",
         "<svg role='img' aria-label='", heading, "' width='", made.width, "' viewBox='0 0 ", made.width, " ",
         made.height, "'>", made.markup, "</svg></div></section>\n"});
  }

  std::string page_;
  std::map<std::string, id_set> lines_;  // By file.
};

}  // namespace sdfgxx::detail::show
