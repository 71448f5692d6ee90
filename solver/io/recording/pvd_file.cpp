#include "solver/io/recording/pvd_file.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <fstream>

#include "core/assert.hpp"
#include "solver/geometry/input_file.hpp"
#include "solver/io/exact_number.hpp"
#include "solver/io/output_file.hpp"
#include "solver/io/recording/xml.hpp"

namespace throng::io::recording {
namespace {

constexpr std::size_t page_size = 4096;

constexpr std::string_view opening_tags =
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";

std::string as_lines(std::span<const PvdFile::Entry> entries) {
  std::string lines;
  for (const auto& [time, part, name, file] : entries) {
    std::string exact_time;
    append_number(exact_time, time);
    pugi::xml_document document;
    add_element(document.root(), "DataSet",
                {{"timestep", exact_time}, {"part", std::to_string(part)}, {"name", name}, {"file", file}});
    lines += xml_text(document, pugi::format_raw) + '\n';
  }
  return lines;
}

}  // namespace

std::optional<std::vector<PvdFile::Entry>> PvdFile::read() const {
  std::vector<Entry> entries;
  if (!holds_data(file_)) return entries;
  pugi::xml_document list;
  if (!input::begins_with(file_, opening_tags) || !list.load_file(file_.c_str())) return std::nullopt;
  for (const pugi::xml_node entry : list.child("VTKFile").child("Collection")) {
    const std::string_view digits = entry.attribute("timestep").value();
    double time = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), time);  // pugixml would follow the locale.
    entries.push_back(
        {time, entry.attribute("part").as_int(), entry.attribute("name").value(), entry.attribute("file").value()});
  }
  return entries;
}

void PvdFile::start(std::span<const Entry> entries) { rewrite(0, std::string(opening_tags) + as_lines(entries)); }

void PvdFile::append(std::span<const Entry> frame) {
  THRONG_ASSERT(used_ < room_end_);
  const std::string entries = as_lines(frame);
  const std::size_t next_page = (used_ / page_size + 1) * page_size;
  const std::size_t start = used_ + entries.size() <= next_page ? used_ : next_page;
  if (start + entries.size() > room_end_ || entries.size() > page_size) {
    rewrite(used_, entries);
    return;
  }
  std::fstream list(file_, std::ios::binary | std::ios::in | std::ios::out);
  list.seekp(static_cast<std::streamoff>(start));
  if (!(list << entries << std::flush)) throw write_failure(file_, errno);
  used_ = start + entries.size();
}

void PvdFile::rewrite(std::size_t kept, std::string_view added) {
  OutputFile copy(file_);
  std::ifstream old(file_, std::ios::binary);
  std::string page;
  for (std::size_t done = 0; done < kept; done += page.size()) {
    page.resize(std::min(page_size, kept - done));
    if (!old.read(page.data(), static_cast<std::streamsize>(page.size()))) {
      throw Error(file_.string() + ": was changed or removed during the recording");
    }
    copy.write(page);
  }
  copy.write(added);

  // The room grows with the list, so that the copies cost a constant amount for each entry.
  const std::size_t used = kept + added.size();
  const std::size_t room_end = (used + used / 8) / page_size * page_size + page_size;
  copy.write(std::string(room_end - used, ' '));
  copy.write("\n</Collection>\n</VTKFile>\n");
  // A list that starts may hold the frames of earlier runs. Its later copies are too many to wait for.
  copy.commit(kept == 0 ? Outlasts::power_cut : Outlasts::kill);
  used_ = used;
  room_end_ = room_end;
}

}  // namespace throng::io::recording
