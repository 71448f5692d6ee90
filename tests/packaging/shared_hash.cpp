// shared_hash SCENE STEPS prints the hash that `throng run` would, from a world that ranks share.
#include <iomanip>
#include <iostream>
#include <string>

#include <throng/io.hpp>
#include <throng/mpi.hpp>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  int thread_support = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_support);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  {
    const throng::mpi::Communicator communicator(MPI_COMM_WORLD);
    throng::io::Scene scene = throng::io::load_scene(argv[1], {.ranks = communicator.ranks()});
    for (int steps = std::stoi(argv[2]); steps > 0; --steps) scene.step();
    const auto hash = scene.world.hash();
    if (rank == 0) std::cout << std::hex << std::setfill('0') << std::setw(16) << hash << "\n";
  }
  MPI_Finalize();
}
