#include "commands.hpp"

int main(int argc, char** argv) { return meanfree::run_command_line(argc, argv); }
