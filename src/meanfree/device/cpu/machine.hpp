// What the CPU at hand offers.
#pragma once

namespace meanfree::cpu {

/// The threads that parallel work uses: by default one for each core that the process may run on.
int threads();
void set_threads(int count);

/// The number of the calling thread, below `threads()`.
int thread_number();

/// Whether the caller is one of several threads at work.
bool in_parallel();

/// The ranks of one run on this machine share its memory and its GPUs.
struct MachineShare {
  int number = 0;  ///< Of this process among them.
  int count = 1;
};

MachineShare& machine_share();

/// The most memory that this process can hold, within its share and container limits.
double memory_limit();

/// What it holds now.
double resident_memory();

}  // namespace meanfree::cpu
