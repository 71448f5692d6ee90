// What the command and the viewer share of their command lines: the flags of a scene, and how a program ends.
#pragma once

#include <array>
#include <charconv>
#include <csignal>
#include <cstdint>
#include <exception>
#include <iostream>
#include <new>
#include <optional>
#include <string>
#include <string_view>

#include <CLI/CLI.hpp>

#include <throng/io.hpp>

#include "bench/common/text.hpp"
#include "bench/scenes/scene_options.hpp"

namespace throng::bench {

inline constexpr int status_failure = 1;
inline constexpr int status_bad_input = 2;

/// An option whose text `parse` turns into `value`, or refuses with an `InputError`.
template <class T, class Parse>
CLI::Option* add_option(CLI::App& command, const std::string& flag, const std::string& type, T& value, Parse parse,
                        const std::string& help) {
  const auto store = [flag, &value, parse](const std::string& text) {
    try {
      value = parse(text);
    } catch (const InputError& error) {
      throw InputError(flag, error.problem());
    }
  };
  return command.add_option_function<std::string>(flag, store, help)->type_name(type)->take_last();
}

/// CLI11's own conversion reads 010 as eight, and -1 as the largest unsigned number.
template <class Integer>
auto whole_number(Integer least, Integer most) {
  return [=](const std::string& text) {
    Integer number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size() || number < least || number > most) {
      throw InputError("option", fmt::format("must be a whole number from {} to {}, not \"{}\"", least, most, text));
    }
    return number;
  };
}

inline auto seconds_from(double least, double most) {
  return [=](const std::string& text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool in_range = number >= least && number <= most;
    if (error != std::errc{} || end != text.data() + text.size() || !in_range) {
      throw InputError("option",
                       fmt::format("must be a number of seconds from {:g} to {:g}, not \"{}\"", least, most, text));
    }
    return number;
  };
}

template <class Choice, std::size_t Count>
auto one_of(const std::array<Choice, Count>& choices) {
  return [choices](const std::string& name) {
    for (const Choice choice : choices) {
      if (name == to_string(choice)) return choice;
    }
    const std::string names = joined(choices, [](Choice choice) { return to_string(choice); });
    throw InputError("option", "must be one of " + names + ", not \"" + name + "\"");
  };
}

inline std::string as_given(const std::string& text) { return text; }

/// SCENE, and the flags that size it or replace its settings.
inline void add_scene_options(CLI::App& command, SceneOptions& options) {
  command
      .add_option("scene", options.scene, "A scene file, a checkpoint, or a built-in scene that `throng info` lists")
      ->type_name("")
      ->required();
  add_option(command, "--bodies", "N", options.bodies, whole_number<std::size_t>(1, 1'000'000'000),
             "The size of a built-in scene");
  add_option(command, "--seed", "S", options.seed, whole_number<std::uint64_t>(0, UINT64_MAX),
             "The random seed of a built-in scene (default 1)");
  add_option(command, "--threads", "T", options.threads, whole_number(0, 4096),
             "The most threads to use (default 0: one on each core)");
  add_option(command, "--dt", "SECONDS", options.dt, seconds_from(1e-12, 1e6),
             "The length of a step, in place of the scene's");
  add_option(command, "--substeps", "S", options.substeps, whole_number(1, 10'000),
             "The least number of substeps in a step, in place of the scene's");
  add_option(command, "--max-substeps", "S", options.max_substeps, whole_number(1, 10'000'000),
             "The most that any group of bodies gets in a step, in place of the scene's");
  add_option(command, "--contact-memory-limit", "BYTES", options.contact_memory_limit,
             whole_number<std::uint64_t>(0, UINT64_MAX),
             "The most that a step's contacts may need, in place of the scene's");
  add_option(command, "--method", "NAME", options.method, io::method_named,
             "The contact method, in place of the scene's: " +
                 joined(available_methods(), [](Method method) { return to_string(method); }));
  add_option(command, "--stepping", "NAME", options.stepping,
             one_of(std::array{Stepping::fixed, Stepping::bisection, Stepping::predictive}),
             "When contacts are met, in place of the scene's: fixed, bisection or predictive");
  command.add_flag_callback("--sleep", [&options] { options.sleep = true; }, "Let resting bodies sleep");
  command.add_flag_callback(
             "--no-sleep", [&options] { options.sleep = false; }, "Keep every body awake")
      ->excludes("--sleep");
}

inline void add_isa_option(CLI::App& command, SceneOptions& options) {
  add_option(command, "--isa", "NAME", options.isa,
             one_of(std::array{Isa::automatic, Isa::scalar, Isa::sse2, Isa::avx2, Isa::avx512, Isa::neon}),
             "auto (the widest, and the default), scalar, sse2, avx2, avx512 or neon");
}

/// Prints `message` as an error, and returns `status`.
inline int complain(std::string_view message, int status) {
  std::cerr << "throng: " << message << "\n";
  return status;
}

/// Reads the command line. Returns an exit status if the program is to end now: after `--help`, or for bad usage.
inline std::optional<int> parse_flags(CLI::App& app, int argc, const char* const* argv) {
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return complain(std::string(error.what()) + "\nRun with --help to see the usage.", status_bad_input);
  }
  return std::nullopt;
}

/// Calls `program`, which returns an exit status. What it throws becomes a message and a status.
template <class Program>
int exit_status_of(const Program& program) {
  // Past a limit on file size, let the write fail and be reported, instead of ending the program.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    const int status = program();
    return std::cout.flush() ? status : complain("writing to standard output failed", status_failure);
  } catch (const InputError& error) {
    return complain(error.what(), status_bad_input);
  } catch (const std::bad_alloc&) {
    return complain("out of memory", status_failure);
  } catch (const std::exception& error) {
    return complain(error.what(), status_failure);
  }
}

}  // namespace throng::bench
