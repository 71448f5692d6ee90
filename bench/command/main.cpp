// The program `throng`.
#include "bench/command/command_line.hpp"
#include "bench/command/interruption.hpp"

int main(int argc, char** argv) {
  const int status = throng::bench::obey_command_line(argc, argv);
  if (status == 0) throng::bench::end_if_interrupted();  // A lost file matters more.
  return status;
}
