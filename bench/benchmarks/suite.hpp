// What the families of benchmarks share. A benchmark prepares nothing until it runs, so a filter skips that work too.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <benchmark/benchmark.h>

#include <throng/isa.hpp>

#include "bench/benchmarks/benchmarks.hpp"

namespace throng::bench {

using State = benchmark::State;

/// The least work that some items take, whatever the instruction set.
struct Work {
  double items = 1;
  double bytes = 0;       ///< Read plus written, each byte of a table once.
  double operations = 0;  ///< Additions, subtractions and multiplications of floats. 0 if they were not counted.

  friend Work operator*(const Work& work, std::size_t count) {
    const auto times = static_cast<double>(count);
    return {work.items * times, work.bytes * times, work.operations * times};
  }
};

/// Call it after the timed loop, with the work of one iteration.
void report(State& state, const Work& work);

/// Joins the parts with slashes.
std::string path(std::initializer_list<std::string_view> parts);

/// Adds a benchmark that repeats until Google Benchmark's least time has passed.
void add_repeated(const std::string& name, const std::function<void(State&)>& body);

/// Adds one that times itself, over a fixed number of steps: the part that it times may be a sliver of each.
void add_self_timed(const std::string& name, std::size_t steps, const std::function<void(State&)>& body);

/// A number of steps that takes about the same time for any size of scene.
inline std::size_t steps_for(std::size_t bodies) { return std::clamp<std::size_t>(200'000 / bodies, 2, 100); }

/// The ascending `sizes`, cut down to what the options allow, without repeats.
std::vector<std::size_t> allowed(const BenchOptions& options, std::initializer_list<std::size_t> sizes);

template <class Action>
double seconds_for(Action action) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  action();
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void add_limits();
void add_contact_kernels();
void add_narrow_phase();
void add_step_kernels(const BenchOptions& options);
void add_fields(const BenchOptions& options);
void add_queries(const BenchOptions& options);
void add_impulse_methods(const BenchOptions& options);
void add_force_methods(const BenchOptions& options);
void add_vertex_methods(const BenchOptions& options);
void add_stages(const BenchOptions& options);
void add_whole_steps(const BenchOptions& options);
void add_cases(const BenchOptions& options);
void add_resting(const BenchOptions& options);
void add_many_worlds(const BenchOptions& options);

}  // namespace throng::bench
