// Measures the tables of docs/validation.md and prints them. Given the page's path, it also rewrites them there.
#include <algorithm>
#include <array>
#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "bench/validation/cases.hpp"
#include "bench/validation/crowds.hpp"
#include "bench/validation/hopper.hpp"
#include "solver/io/output_file.hpp"

namespace throng::validation {
namespace {

std::string text(fmt::format_string<double> format, double value) {
  return fmt::format(format, value + 0.0);  // Adding zero turns -0 into 0.
}

std::string row(std::initializer_list<std::string> cells) {
  std::string line = "|";
  for (const std::string& cell : cells) line += cell.empty() ? " |" : " " + cell + " |";
  return line + "\n";
}

std::string header(std::initializer_list<std::string> cells) {
  std::string lines = row(cells) + "|";
  for (std::size_t i = 0; i < cells.size(); ++i) lines += "---|";
  return lines + "\n";
}

template <std::span<const Case> (*List)()>
std::string cases_table() {
  std::string table = header({"case", "scene", "quantity", "measured", "theory", "tolerance"});
  int held = 0;
  for (const Case& each : List()) {
    std::string name = fmt::format("`{}`", each.name);
    std::string scene(each.scene);
    bool holds = true;
    for (const Check& check : each.run()) {
      const std::string measured = check.theory == 0 ? text("{:.2g}", check.measured) : text("{:.5g}", check.measured);
      table += row({name, scene, check.quantity, check.holds() ? measured : "**" + measured + "** (fails)",
                    text("{:.5g}", check.theory), text("{:.2g}", check.tolerance)});
      name = scene = "";
      holds = holds && check.holds();
    }
    held += holds ? 1 : 0;
  }
  return fmt::format("{} of {} cases hold.\n\n{}", held, List().size(), table);
}

std::string gas_table() {
  std::string table =
      header({"η of the room", "η in the bulk", "Z measured", "Z in theory", "difference", "energy kept"});
  for (const double packing_fraction : {0.1, 0.2, 0.3, 0.4, 0.45}) {
    const GasResult gas = measure_gas(4096, packing_fraction, 480);
    const double theory = carnahan_starling(gas.packing_fraction);
    table += row({text("{:.2f}", packing_fraction), text("{:.4f}", gas.packing_fraction),
                  text("{:.3f}", gas.compressibility), text("{:.3f}", theory),
                  text("{:+.1f}%", 100 * (gas.compressibility / theory - 1)), text("{:.1f}%", 100 * gas.energy_kept)});
  }
  return table;
}

std::string packing_table() {
  struct Pour {
    double friction;
    const char* published;
  };
  std::string table =
      header({"friction", "spheres", "packing fraction", "published", "contacts per sphere", "mean overlap"});
  for (const auto& [friction, published] :
       {Pour{0, "0.639 [2]"}, Pour{0.1, ""}, Pour{0.3, "0.593 [2]"}, Pour{0.5, ""}, Pour{1, "above 0.550 [3]"}}) {
    const PourResult pile = pour(16, friction);
    table += row({text("{:g}", friction), std::to_string(pile.spheres), text("{:.3f}", pile.packing_fraction),
                  published, text("{:.2f}", pile.contacts_per_sphere), text("{:.2f}%", 100 * pile.mean_overlap)});
  }
  return table;
}

std::string hopper_table() {
  const Hopper hopper(25, 50);
  const std::array runs{hopper.discharge(6, 30), hopper.discharge(8, 30), hopper.discharge(10, 30),
                        hopper.discharge(8, 20), hopper.discharge(8, 50)};
  std::string table = header({"outlet D, m", "fill height during the count, m", "rate, m³/s of bulk", "C"});
  for (const Discharge& run : runs) {
    table += row({text("{:g}", run.outlet), text("{:.1f} to ", run.first_height) + text("{:.1f}", run.last_height),
                  text("{:.1f}", run.rate), text("{:.3f}", run.coefficient())});
  }
  const auto three_outlets = std::span(runs).first(3);
  return table + "\n" + header({"quantity", "measured", "Beverloo's law", "for a liquid"}) +
         row({"exponent of D − 1.4d, over the first three rows",
              text("{:.2f}", discharge_exponent(three_outlets, true)), "2.5", "2"}) +
         row({"exponent of D alone", text("{:.2f}", discharge_exponent(three_outlets, false)), "3.06 at these sizes",
              "2"}) +
         row({"rate of the highest fill over that of the lowest", text("{:.2f}", runs[4].rate / runs[3].rate), "1",
              text("{:.2f}", std::sqrt((runs[4].first_height + runs[4].last_height) /
                                       (runs[3].first_height + runs[3].last_height)))});
}

struct Table {
  std::string_view name;
  std::string (*measure)();
};

constexpr auto all_tables = std::to_array<Table>({{"cases", cases_table<cases>},
                                                  {"sizes", cases_table<size_cases>},
                                                  {"rest", cases_table<rest_cases>},
                                                  {"motion", cases_table<motion_cases>},
                                                  {"blows", cases_table<blow_cases>},
                                                  {"gas", gas_table},
                                                  {"packing", packing_table},
                                                  {"hopper", hopper_table}});

std::span<const Table> table_named(std::string_view name) {
  const auto* found = std::ranges::find(all_tables, name, &Table::name);
  if (found == all_tables.end())
    throw std::invalid_argument("--only takes cases, sizes, rest, motion, blows, gas, packing or hopper");
  return {found, 1};
}

/// Replaces what lies between `<!-- name -->` and `<!-- /name -->`.
void replace_table(std::string& page, std::string_view name, const std::string& table) {
  const std::string opening = fmt::format("<!-- {} -->", name);
  const std::string closing = fmt::format("<!-- /{} -->", name);
  const std::size_t start = page.find(opening);
  const std::size_t end = page.find(closing, start);
  if (end == std::string::npos) throw std::invalid_argument("the page lacks " + opening + " followed by " + closing);
  page.replace(start, end - start, opening + "\n\n" + table + "\n");
}

void rewrite(const std::string& path, std::span<const Table> tables) {
  std::ostringstream contents;
  if (!(contents << std::ifstream(path).rdbuf())) throw std::invalid_argument("cannot read " + path);
  std::string page = contents.str();
  for (const Table& table : tables) replace_table(page, table.name, "");  // Refuses a wrong page before the long part.
  for (const Table& table : tables) {
    const std::string measured = table.measure();
    std::cout << measured << '\n' << std::flush;
    replace_table(page, table.name, measured);
  }
  io::OutputFile output(path);
  output.write(page);
  output.commit();
}

}  // namespace
}  // namespace throng::validation

int main(int argc, char** argv) try {
  using namespace throng::validation;
  std::vector<std::string> words(argv + 1, argv + argc);
  std::span<const Table> tables = all_tables;
  if (words.size() >= 2 && words[0] == "--only") {
    tables = table_named(words[1]);
    words.erase(words.begin(), words.begin() + 2);
  }
  if (words.size() > 1 || (words.size() == 1 && words[0].starts_with('-'))) {
    throw std::invalid_argument("usage: throng-validate [--only TABLE] [PAGE]");
  }
  if (words.size() == 1) {
    rewrite(words[0], tables);
  } else {
    for (const Table& table : tables) std::cout << table.measure() << '\n' << std::flush;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "throng-validate: " << error.what() << '\n';
  return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 2 : 1;
}
