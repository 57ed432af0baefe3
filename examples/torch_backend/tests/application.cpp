// Uses the model that test_export.py writes: application WEIGHTS... prints its results, or the error, for each file.
#include <iostream>
#include <span>

#include "tagger.hpp"

namespace sx = sdfgxx;

namespace {

void print_results(tagger::model& model, std::int64_t batch, std::int64_t length) {
  sx::buffer<std::int64_t, 2> tokens(batch, length);
  for (std::int64_t i = 0; i < tokens.size(); ++i) tokens.data()[i] = i * i % 11;
  const auto [scores, tags] = model(tokens.view());
  for (const float score : std::span(scores.data(), scores.data() + scores.size())) std::cout << score << ' ';
  for (const std::int64_t tag : std::span(tags.data(), tags.data() + tags.size())) std::cout << tag << ' ';
}

}  // namespace

int main(int count, char** arguments) {
  for (const char* path : std::span(arguments + 1, arguments + count)) {
    try {
      tagger::model model(path);
      print_results(model, 1, 3);
      print_results(model, 4, 7);
      print_results(model, 1, 17);
    } catch (const sx::error& failure) {
      std::cout << "| " << failure.what();
    }
    std::cout << '\n';
  }
}
