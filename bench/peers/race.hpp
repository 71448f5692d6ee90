// The timed runs, and their reports.
#pragma once

#include <memory>
#include <span>

#include <nlohmann/json.hpp>

#include "bench/peers/engine.hpp"

namespace throng::bench {

using Json = nlohmann::ordered_json;

/// Times the steps, with a level's explosions and rays, and scores the final state. Joints are scored after every
/// step, and each of their figures is the mean over the run.
Json time_steps(Engine& engine, const Trial& trial, int steps);

/// The engines cast the same rays in turn, several times over. Gives a report of each one's fastest round.
Json time_rays(std::span<const std::unique_ptr<Engine>> engines, const Trial& trial);

}  // namespace throng::bench
