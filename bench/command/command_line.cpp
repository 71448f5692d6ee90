// Each subcommand's work is in a file of its own; only this one includes CLI11, which is slow to compile.
#include "bench/command/command_line.hpp"

#include <iostream>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <CLI/CLI.hpp>

#include <throng/io.hpp>
#include <throng/throng.hpp>

#include "bench/benchmarks/benchmarks.hpp"
#include "bench/command/companions.hpp"
#include "bench/command/compare.hpp"
#include "bench/command/compare_methods.hpp"
#include "bench/command/info.hpp"
#include "bench/command/run.hpp"
#include "bench/command/scene_flags.hpp"
#include "solver/support/team.hpp"

namespace throng::bench {
namespace {

void add_run(CLI::App& app, const Cluster& cluster, int& status) {
  const auto options = std::make_shared<RunOptions>();
  options->ranks = cluster.ranks;
  CLI::App& command = *app.add_subcommand("run", "Simulate a scene, and report what it cost and how it ended");
  add_option(command, "--steps", "N", options->steps, whole_number<std::size_t>(0, RunOptions::most_steps),
             fmt::format("The number of steps (default: the scene's duration, or else {})", RunOptions::usual_steps));
  add_option(command, "--time", "SECONDS", options->time, seconds_from(0, 1e15),
             "The simulated time, in place of --steps")
      ->excludes("--steps");
  add_scene_options(command, *options);
  if (cluster.ranks != nullptr) {
    command.get_option("--threads")
        ->description("The most threads of each rank (default 0: its part of its machine's cores)");
  }
  add_isa_option(command, *options);
  add_option(command, "--state", "FILE.csv", options->state_file, as_given, "Write each body's final state");
  add_option(command, "--contacts", "FILE.csv", options->contacts_file, as_given,
             "Write the last step's contact points and forces");
  CLI::Option* save = add_option(command, "--save", "FILE.throng", options->checkpoint_file, as_given,
                                 "Write a checkpoint of the final state, which `throng run FILE.throng` goes on from");
  add_option(
      command, "--save-every", "SECONDS", options->seconds_between_saves, seconds_from(0, 1e9),
      fmt::format("The wall time between checkpoints during the run (default {})", options->seconds_between_saves))
      ->needs(save);
  CLI::Option* record = add_option(command, "--record", "FILE.pvd|FILE.dump", options->record_file, as_given,
                                   "Record the run, for ParaView (.pvd) or OVITO (.dump)");
  command
      .add_flag("--record-contacts", options->records_contacts,
                "Also record each body's stress and number of contacts, and the network of forces")
      ->needs(record);
  add_option(command, "--series", "FILE.csv", options->series_file, as_given,
             "Write energies, loads on named walls and flows over time, for `throng plot`");
  const CLI::Option* every =
      add_option(command, "--every", "K", options->steps_per_frame, whole_number<std::size_t>(1, 1'000'000'000'000),
                 "Record or measure every K-th step, and the first and last states (default 1)");
  command.add_flag("--json", options->json, "Print the report as one JSON object");
  command.callback([options, every, &cluster, &status] {
    if (every->count() > 0 && !options->record_file && !options->series_file)
      throw CLI::RequiresError("--every", "--record or --series");
    if (options->threads == 0) options->threads = cluster.threads;
    status = run(*options, cluster) ? 0 : status_failure;
  });
}

void add_compare(CLI::App& app) {
  const auto options = std::make_shared<CompareOptions>();
  CLI::App& command = *app.add_subcommand("compare", "Run a scene on each instruction set, or under each method");
  add_option(command, "--steps", "N", options->steps, whole_number<std::size_t>(1, 1'000'000'000'000),
             fmt::format("The number of steps (default {})", options->steps));
  add_scene_options(command, *options);
  CLI::Option* methods =
      command.add_flag("--methods", options->methods, "Compare the contact methods: their times and their errors")
          ->excludes("--method");
  add_option(
      command, "--time-limit", "SECONDS", options->time_limit, whole_number(0, 1'000'000'000),
      fmt::format("Stop a method that has stepped for so long (default {}; 0 for no limit)", options->time_limit))
      ->needs(methods);
  command.add_flag("--json", options->json, "Print the report as one JSON object");
  command.callback([options] { (options->methods ? compare_methods : compare)(*options); });
}

void add_bench(CLI::App& app) {
  const auto options = std::make_shared<BenchOptions>();
  CLI::App& command = *app.add_subcommand("bench", "Run the benchmarks of kernels, stages and whole steps");
  add_option(command, "--bodies", "N", options->most_bodies, whole_number<std::size_t>(100, 1'000'000),
             "The most bodies in any scene (default 1000000)");
  add_option(command, "--threads", "T", options->threads, whole_number(0, 4096),
             "The most threads to use (default 0: one on each core, within any CPU quota)");
  command.add_flag("--json", options->json, "Print Google Benchmark's JSON report");
  command.allow_extras();
  command.footer(
      "Other flags go to Google Benchmark, such as:\n"
      "  --benchmark_list_tests  --benchmark_filter=REGEX  --benchmark_repetitions=N\n"
      "  --benchmark_min_time=SECONDS  --benchmark_out=FILE");
  command.callback([options, &command] { run_benchmarks(*options, command.remaining()); });
}

void add_info(CLI::App& app) {
  const auto options = std::make_shared<InfoOptions>();
  CLI::App& command = *app.add_subcommand("info", "Show the version, the instruction sets and the built-in scenes");
  CLI::Option* materials = command.add_flag("--materials", options->materials, "Show the materials and the pair table");
  add_option(command, "--condition", "NAME", options->condition, io::condition_named,
             "The pair table's condition: normal (the default), sticky or slippery")
      ->needs(materials);
  command.add_flag("--json", options->json, "Print one JSON object");
  command.callback([options] { info(*options); });
}

/// `app` has its subcommands, which leave their exit status in `status`.
int parse_and_run(CLI::App& app, int argc, char** argv, const int& status) {
  app.set_version_flag("--version", "throng " + std::string(version()));
  if (const std::optional<int> early = parse_flags(app, argc, argv)) return *early;
  if (!app.get_subcommands().empty()) return status;
  std::cerr << app.help();
  return status_bad_input;
}

int obey_alone(int argc, char** argv, const Cluster& cluster) {
  // The viewer and the plotter read their own arguments, so they must not pass through the parser here.
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  const std::string_view subcommand = arguments.size() > 1 ? arguments[1] : "";
  if (subcommand == "view") start_viewer(arguments.subspan(2));
  if (subcommand == "plot") start_plotter(arguments.subspan(2));

  CLI::App app("throng simulates large crowds of rigid bodies.", "throng");
  app.require_subcommand(0, 1);
  app.footer("Try: throng run spheres --bodies 10000");
  int status = 0;
  add_run(app, cluster, status);
  app.add_subcommand("view", "Watch a scene in a window; `throng view --help` lists its options");
  app.add_subcommand("plot", "Plot a series from `throng run --series`; `throng plot --help` lists its options");
  add_compare(app);
  add_bench(app);
  add_info(app);
  return parse_and_run(app, argc, argv, status);
}

int obey_on_ranks(int argc, char** argv, const Cluster& cluster) {
  CLI::App app("throng-mpi is `throng run` on the ranks of an MPI job, with the same results.", "throng-mpi");
  app.require_subcommand(0, 1);
  app.footer("The other subcommands are those of `throng`.\nTry: mpirun -n 4 throng-mpi run spheres --bodies 100000");
  int status = 0;
  add_run(app, cluster, status);
  // An error on any rank then ends all, and the first can tell of it.
  detail::Team(cluster.ranks).together([&] { status = parse_and_run(app, argc, argv, status); });
  return status;
}

}  // namespace

int obey_command_line(int argc, char** argv, const Cluster& cluster) {
  return exit_status_of([&] { return (cluster.ranks == nullptr ? obey_alone : obey_on_ranks)(argc, argv, cluster); });
}

}  // namespace throng::bench
