// Two drops fall into a basin. Their waves reflect from its walls and bend over a sandbank.
#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#include "shallow_water/basin.hpp"
#include "shallow_water/picture.hpp"
#include "shallow_water/program.hpp"
#include "shallow_water/progress.hpp"

namespace {

constexpr const char* usage = R"(usage: shallow_water [SIZE [STEPS [FILE]]]
  SIZE   cells along each side of the basin, and pixels of the picture (600)
  STEPS  steps in time; a wave crosses the basin in about twice SIZE (SIZE)
  FILE   where the picture goes, in PNG format (shallow_water.png)
)";

struct settings {
  int size = 600, steps = size;
  std::string file = "shallow_water.png";
};

int whole_number(const std::string& word, const std::string& name, int least, int most) {
  int number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error == std::errc{} && *end == '\0' && least <= number && number <= most) return number;
  throw std::invalid_argument(name + " must be a whole number from " + std::to_string(least) + " to " +
                              std::to_string(most) + ", not '" + word + "'");
}

settings parse(const std::vector<std::string>& words) {
  if (words.size() > 3) throw std::invalid_argument("too many arguments");
  settings chosen;
  if (words.size() > 0) chosen.size = chosen.steps = whole_number(words[0], "SIZE", 16, 8192);
  if (words.size() > 1) chosen.steps = whole_number(words[1], "STEPS", 0, 1'000'000'000);
  if (words.size() > 2) chosen.file = words[2];
  return chosen;
}

// Many steps in one call let the compiler reuse a tile while it is in the cache.
void advance(basin& water, int steps) {
  constexpr int steps_per_call = 50;
  auto run = sx::compile<flow>();
  progress report(steps);
  for (int done = 0; done < steps;) {
    const int now = std::min(steps_per_call, steps - done);
    run(water.bed, water.depth, water.u, water.v, now);
    done += now;
    report.show(done);
  }
}

void check_written(const std::ofstream& file, const std::string& name) {
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write '" + name + "'");
}

void simulate(const settings& chosen) {
  std::ofstream file(chosen.file, std::ios::binary);
  check_written(file, chosen.file);  // Now, and not only after a long run.

  basin water(chosen.size);
  const long double mass = water.mass();
  advance(water, chosen.steps);

  const auto drift = static_cast<double>(std::abs(water.mass() / mass - 1));
  std::printf("The mass of the water changed by %.1e of itself.\n", drift);
  if (!(drift < 1e-12)) throw std::runtime_error("mass is not conserved");

  file << picture_of(water) << std::flush;
  check_written(file, chosen.file);
  std::printf("Wrote %s\n", chosen.file.c_str());
}

}  // namespace

int main(int count, char** arguments) {
  const std::vector<std::string> words(arguments + 1, arguments + count);
  try {
    if (words.size() == 1 && (words[0] == "-h" || words[0] == "--help")) {
      std::fputs(usage, stdout);
    } else {
      simulate(parse(words));
    }
    return 0;
  } catch (const std::invalid_argument& error) {
    std::fprintf(stderr, "shallow_water: %s\n%s", error.what(), usage);
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "shallow_water: %s\n", error.what());
    return 1;
  }
}
