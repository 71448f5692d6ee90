#include "solver/io/output_file.hpp"

#include <cerrno>
#include <charconv>
#include <fstream>
#include <optional>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <throng/io.hpp>

namespace throng::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_size = std::size_t{1} << 18U;

[[noreturn]] void refuse_output(const fs::path& file) {
  const std::string cause = std::generic_category().message(errno);
  throw InputError(file.string(), "cannot be written: " + cause);
}

/// The descriptor that a name such as /dev/fd/3 stands for.
std::optional<int> descriptor_named(const fs::path& file) {
  std::error_code missing;
  if (!fs::equivalent(file.parent_path(), "/proc/self/fd", missing)) return std::nullopt;
  const std::string digits = file.filename().string();
  int descriptor = -1;
  std::from_chars(digits.data(), digits.data() + digits.size(), descriptor);
  return descriptor;
}

/// A stream that the program was given may lead to a regular file, such as a log. That must be written where the stream
/// is, and not replaced.
std::optional<int> inherited_stream(const fs::path& file) {
  if (const std::optional<int> named = descriptor_named(follow_links(file))) return named;
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open{};
    if (::fstat(descriptor, &open) == 0 && open.st_dev == status.st_dev && open.st_ino == status.st_ino) {
      return descriptor;
    }
  }
  return std::nullopt;
}

/// Throws unless `file` can be written, as far as that shows without opening it. Returns its permissions if it exists.
std::optional<mode_t> inspect(const fs::path& file) {
  if (file.empty()) throw InputError("output", "the file name is empty");
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) {
    if (errno != ENOENT || inherited_stream(file)) refuse_output(file);
    return std::nullopt;
  }
  if (S_ISDIR(status.st_mode)) throw InputError(file.string(), "is a folder, not a file");
  if (const std::optional<int> stream = inherited_stream(file)) {
    const bool only_reads = (::fcntl(*stream, F_GETFL) & O_ACCMODE) == O_RDONLY;
    if (only_reads) throw InputError(file.string(), "cannot be written: it is open for reading");
  } else if (::access(file.c_str(), W_OK) != 0) {
    refuse_output(file);
  }
  return status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
}

/// Returns false, with the cause in `errno`, if not all could be written.
bool send(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

/// A bind mount, or another user's file in a sticky folder, can be written but not replaced. Returns as `send` does.
bool overwrite(const fs::path& file, const fs::path& source) {
  std::ifstream from(source, std::ios::binary);
  // Without O_CREAT, which Linux refuses for another user's file in a sticky folder.
  const int to = from ? ::open(file.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC) : -1;
  if (to < 0) return false;
  std::string chunk(buffer_size, '\0');
  bool sent = true;
  while (sent && from) {
    const auto count = static_cast<std::size_t>(from.read(chunk.data(), std::ssize(chunk)).gcount());
    sent = send(to, {chunk.data(), count});
  }
  const bool is_whole = sent && !from.bad() && ::fsync(to) == 0;
  return ::close(to) == 0 && is_whole;
}

/// Makes a new name outlast a power cut. Best effort: the file is whole either way, and not every folder allows it.
void sync_folder_of(const fs::path& file) {
  const int folder = ::open((file.parent_path() / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  ::fsync(folder);
  ::close(folder);
}

}  // namespace

fs::path follow_links(fs::path file) {
  constexpr int most_links = 40;  // Linux's limit, past which it takes a chain for a loop.
  std::error_code missing;
  for (int link = 0; link < most_links && fs::is_symlink(file, missing) && !descriptor_named(file); ++link) {
    file = file.parent_path() / fs::read_symlink(file);
  }
  return file;
}

bool is_stream(const fs::path& file) {
  std::error_code missing;
  return fs::is_other(file, missing) || inherited_stream(file);
}

bool holds_data(const fs::path& file) {
  std::error_code missing;
  return !is_stream(file) && fs::file_size(file, missing) > 0 && !missing;
}

OutputFile::OutputFile(const fs::path& file, Writes writes) : file_(file) {
  const std::optional<mode_t> permissions = inspect(file);
  if (const std::optional<int> stream = inherited_stream(file)) {
    descriptor_ = ::fcntl(*stream, F_DUPFD_CLOEXEC, 0);
  } else if (writes == Writes::at_end || is_stream(file)) {
    descriptor_ = ::open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else {
    open_draft(file);
    // Best effort: some file systems have no permissions.
    if (permissions && descriptor_ >= 0) ::fchmod(descriptor_, *permissions);
  }
  if (descriptor_ < 0) refuse_output(file);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void OutputFile::open_draft(const fs::path& file) {
  target_ = follow_links(file);
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    draft_ = target_.parent_path() / fmt::format(".throng-{}-{}", ::getpid(), attempt);
    descriptor_ = ::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0 && errno != EEXIST) return;
  }
}

void OutputFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > buffer_size) flush();
  if (bytes.size() <= buffer_size) {
    buffer_ += bytes;
  } else if (!send(descriptor_, bytes)) {
    throw write_failure(file_, errno);
  }
}

void OutputFile::commit(Outlasts outlasts) {
  flush();
  const bool syncs = outlasts == Outlasts::power_cut && !draft_.empty();
  if (syncs && ::fsync(descriptor_) != 0) throw write_failure(file_, errno);
  if (::close(std::exchange(descriptor_, -1)) != 0) throw write_failure(file_, errno);
  if (draft_.empty()) return;

  const fs::path finished = std::exchange(draft_, {});
  if (::rename(finished.c_str(), target_.c_str()) != 0) {
    if (!overwrite(target_, finished)) {
      const Error failure = write_failure(file_, errno);
      throw Error(fmt::format("{}; the whole result is kept as {}", failure.what(), finished.string()));
    }
    ::unlink(finished.c_str());
  }
  if (syncs) sync_folder_of(target_);
}

void OutputFile::flush() {
  if (!send(descriptor_, buffer_)) throw write_failure(file_, errno);
  buffer_.clear();
}

Error write_failure(const fs::path& file, int cause) {
  return Error{file.string() + ": writing failed: " + std::generic_category().message(cause)};
}

void check_writable(const fs::path& file) {
  inspect(file);
  // To open and close a pipe would tell its reader that the data has ended.
  if (!is_stream(file)) static_cast<void>(OutputFile(file));
}

}  // namespace throng::io
