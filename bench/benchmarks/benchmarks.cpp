#include "bench/benchmarks/benchmarks.hpp"

#include <iostream>
#include <memory>
#include <streambuf>

#include <throng/throng.hpp>

#include "bench/benchmarks/stock.hpp"
#include "bench/benchmarks/suite.hpp"

namespace throng::bench {

void report(State& state, const Work& work) {
  const auto rate = [](double amount, benchmark::Counter::OneK thousand = benchmark::Counter::kIs1000) {
    return benchmark::Counter(amount, benchmark::Counter::kIsIterationInvariantRate, thousand);
  };
  state.counters["items_per_second"] = rate(work.items);
  if (work.bytes > 0) state.counters["bytes_per_second"] = rate(work.bytes, benchmark::Counter::kIs1024);
  if (work.operations > 0) state.counters["operations_per_second"] = rate(work.operations);
}

std::string path(std::initializer_list<std::string_view> parts) {
  std::string joined;
  for (const std::string_view part : parts) joined.append(joined.empty() ? "" : "/").append(part);
  return joined;
}

void add_repeated(const std::string& name, const std::function<void(State&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(), body)->UseRealTime()->Unit(benchmark::kMicrosecond);
}

void add_self_timed(const std::string& name, std::size_t steps, const std::function<void(State&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->UseManualTime()
      ->Iterations(static_cast<benchmark::IterationCount>(steps))
      ->Unit(benchmark::kMicrosecond);
}

std::vector<std::size_t> allowed(const BenchOptions& options, std::initializer_list<std::size_t> sizes) {
  std::vector<std::size_t> kept;
  for (const std::size_t size : sizes) {
    if (kept.empty() || kept.back() < options.most_bodies) kept.push_back(std::min(size, options.most_bodies));
  }
  return kept;
}

namespace {

/// From 1.8 on, Google Benchmark warns at each benchmark about seconds without an "s". Before, it refuses the "s".
void spell_min_time(std::string& flag) {
  if (!flag.starts_with("--benchmark_min_time=")) return;
  if (flag.ends_with('s')) flag.pop_back();
  if (THRONG_MIN_TIME_HAS_UNIT && !flag.ends_with('x')) flag += 's';
}

/// Standard error, less one line. Debian builds Google Benchmark without NDEBUG, so it warns that timings may be
/// affected. But the loop that it times is compiled here.
class WithoutDebugWarning : public std::streambuf {
  int_type overflow(int_type letter) override {
    line_ += traits_type::to_char_type(letter);
    if (letter != '\n') return letter;
    if (!line_.starts_with("***WARNING*** Library was built as DEBUG")) std::cerr << line_;
    line_.clear();
    return letter;
  }

  std::string line_;
};

/// Returns how many benchmarks matched the filter.
std::size_t run_and_report() {
  WithoutDebugWarning filter;
  std::ostream errors(&filter);
  const std::unique_ptr<benchmark::BenchmarkReporter> reporter(benchmark::CreateDefaultDisplayReporter());
  reporter->SetErrorStream(&errors);
  return benchmark::RunSpecifiedBenchmarks(reporter.get());
}

/// Google Benchmark keeps a pointer to the first word, and removes those that it knows.
void pass_flags(const BenchOptions& options, const std::vector<std::string>& flags) {
  // With hundreds of benchmarks, the usual half second for each is too long. A later flag overrides this one.
  static std::vector<std::string> words;
  words = {"throng bench", "--benchmark_min_time=0.1"};
  words.insert(words.end(), flags.begin(), flags.end());
  if (options.json) words.emplace_back("--benchmark_format=json");
  std::ranges::for_each(words, spell_min_time);

  std::vector<char*> arguments(words.size());
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  int count = static_cast<int>(arguments.size());
  // Left to itself, it answers a bad value with its usage and the exit status 0.
  benchmark::Initialize(&count, arguments.data(), [] {
    throw InputError(
        "bench", "Google Benchmark refuses the value of a flag such as --benchmark_format or --benchmark_time_unit");
  });
  if (count > 1)
    throw InputError(arguments[1], "is not a flag of bench or of Google Benchmark, whose form is --flag=value");
}

}  // namespace

void run_benchmarks(const BenchOptions& options, const std::vector<std::string>& flags) {
  pass_flags(options, flags);
  benchmark::AddCustomContext("throng_version", std::string(version()));
  add_limits();
  add_contact_kernels();
  add_narrow_phase();
  add_step_kernels(options);
  add_fields(options);
  add_queries(options);
  add_impulse_methods(options);
  add_force_methods(options);
  add_vertex_methods(options);
  add_stages(options);
  add_whole_steps(options);
  add_cases(options);
  add_resting(options);
  add_many_worlds(options);
  const std::size_t matched = run_and_report();
  empty_stock();
  benchmark::Shutdown();
  if (matched == 0) throw InputError("--benchmark_filter", "matches no benchmark: --benchmark_list_tests lists them");
}

}  // namespace throng::bench
