#include "solver/io/recording/pvd_file.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "solver/io/output_file.hpp"
#include "solver/io/recording/series.hpp"

namespace throng::io::recording {
namespace {

constexpr std::size_t page_size = 4096;

void append_escaped(std::string& xml, std::string_view text) {
  for (const char letter : text) {
    if (std::string_view("&<>\"\t\n\r").find(letter) == std::string_view::npos) {
      xml += letter;
    } else {
      xml.append("&#").append(std::to_string(int{letter})).append(";");
    }
  }
}

}  // namespace

std::string PvdFile::entry(double time, int part, std::string_view name, std::string_view part_file) {
  std::string xml = R"(<DataSet timestep=")";
  append_number(xml, time);
  xml.append(R"(" part=")").append(std::to_string(part)).append(R"(" name=")").append(name).append(R"(" file=")");
  append_escaped(xml, part_file);
  return xml + "\"/>\n";
}

void PvdFile::start_empty() {
  rewrite(0, "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n");
}

bool PvdFile::start_before(std::string_view first_entry) {
  first_entry.remove_suffix(1);  // Its line end.
  std::ifstream old(file_, std::ios::binary);
  std::size_t before = 0;
  for (std::string line; std::getline(old, line); before += line.size() + 1) {
    if (line.ends_with(first_entry)) {
      rewrite(before, "");
      return true;
    }
  }
  return false;
}

void PvdFile::append(std::string_view entries) {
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

  // Room in proportion to the list keeps the cost of all copies in proportion to it too.
  const std::size_t used = kept + added.size();
  const std::size_t room_end = (used + used / 8) / page_size * page_size + page_size;
  copy.write(std::string(room_end - used, ' '));
  copy.write("\n</Collection>\n</VTKFile>\n");
  copy.commit();
  used_ = used;
  room_end_ = room_end;
}

}  // namespace throng::io::recording
