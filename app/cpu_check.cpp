// Compiled for the plainest CPU, and run before all other code, so that a program built on a better one says so
// instead of crashing. The build lists the extensions that the rest of it may use.
#ifdef __x86_64__

#include <unistd.h>

#include <cstdio>

namespace {

void require(bool present, const char* extension) {
  if (present) return;
  std::fprintf(stderr,
               "meanfree: this program was built for a CPU with %s, which this one lacks. Build it here, or with "
               "-DMEANFREE_ARCH=x86-64-v3 or another level that this CPU has.\n",
               extension);
  _exit(1);
}

[[gnu::constructor(101)]] void check_cpu() {
  __builtin_cpu_init();
#define MEANFREE_REQUIRE(extension) require(__builtin_cpu_supports(extension), extension);
#include "cpu_extensions.inc"
}

}  // namespace

#endif
