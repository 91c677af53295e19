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

/// The most memory that this process can hold, container limits included.
double memory_limit();

}  // namespace meanfree::cpu
