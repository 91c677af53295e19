#include <fmt/format.h>

#include "commands.hpp"
#include "meanfree/base/error.hpp"
#include "meanfree/base/text.hpp"
#include "meanfree/io/files.hpp"

namespace meanfree {
namespace {

struct ExampleFile {
  std::string_view name;
  std::string_view text;

  std::string example() const { return Path(name).stem().string(); }
  bool is_case() const { return name.ends_with(".toml"); }
};

/// The files of examples/. An example is a case and the files that share its stem.
const std::vector<ExampleFile> example_files = {
#include "example_files.inc"
};

}  // namespace

int list_examples() {
  for (const ExampleFile& file : example_files) {
    // A case starts with a comment that says what it shows.
    if (file.is_case()) fmt::print("{:<14} {}\n", file.example(), file.text.substr(2, file.text.find('\n') - 2));
  }
  return exit_finished;
}

int copy_example(const std::string& name) {
  Words known;
  std::vector<ExampleFile> files;
  for (const ExampleFile& file : example_files) {
    if (file.is_case()) known.push_back(file.example());
    if (file.example() == name || file.example() + ".toml" == name) files.push_back(file);
  }
  if (files.empty()) {
    throw InputError(fmt::format("there is no example '{}'; the nearest is '{}' (give {})", name,
                                 nearest_word(name, known), alternatives(known)));
  }
  for (const ExampleFile& file : files) {
    if (std::filesystem::exists(std::filesystem::symlink_status(file.name))) {
      throw InputError(
          fmt::format("{} is here already; move it away, or copy the example into another folder", file.name));
    }
  }
  for (const ExampleFile& file : files) write_file(file.name, file.text);
  fmt::print("wrote {0}.toml; run it with: meanfree run {0}.toml\n", files[0].example());
  return exit_finished;
}

}  // namespace meanfree
