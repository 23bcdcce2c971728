#include "live/os/followed_file.hpp"

#include <array>
#include <utility>

#include "engine/support/log.hpp"
#include "engine/support/text.hpp"

namespace testtape {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t chunk_size = std::size_t{64} << 10U;
constexpr int chunks_at_a_time = 32;

/// A writer does not pause this long in the middle of a record.
constexpr TimeLimit quiet_time{200};

}  // namespace

FollowedFile::FollowedFile(fs::path log, fs::path backup, Before before, LogReader& reader)
    : log_(std::move(log)), backup_(std::move(backup)), before_(before), reader_(&reader) {}

bool FollowedFile::catch_up() {
    // Looked up first: the writer is done with our file by the time that another has its name.
    const auto named = FileMark::of(log_);
    const bool ours = file_ && named && named->inode == read_.inode;
    if (ours && named->size < read_.size) {
        end_line();
        static_cast<void>(std::fseek(file_.get(), 0, SEEK_SET));
        read_.size = 0;
    }
    if (file_ && (!ours || named->size > read_.size) && read_some()) return true;
    if (named && !ours) {
        const std::uint64_t former = read_.inode;
        open_next();
        return read_.inode != former;
    }
    if (settles_ && settles_->passed() && partial_line_.empty()) {
        settles_.reset();
        reader_->settle();
    }
    return false;
}

void FollowedFile::finish() {
    // Bounded, since a process that the command left behind may go on writing.
    for (const Deadline end(std::chrono::minutes(1)); catch_up() && !end.passed();) {
    }
    end_line();
    reader_->finish();
}

/// A backup that is neither the file in hand nor an old one comes before the log.
void FollowedFile::open_next() {
    end_line();
    const auto backup = FileMark::of(backup_);
    if (backup && backup != before_.backup && backup->inode != read_.inode) {
        if (file_) reader_->gap();
        if (open(backup_)) return;
    }
    open(log_);
}

bool FollowedFile::open(const fs::path& path) {
    File file = os::open(path, os::Open::read);
    const auto found = file ? FileMark::of(file.get()) : std::nullopt;
    if (!found) return false;
    verbose("following the log {}", path.string());
    file_ = std::move(file);
    read_ = {.inode = found->inode};
    const auto old = std::exchange(before_.log, std::nullopt);
    if (old && old->inode == found->inode && old->size <= found->size &&
        fseeko64(file_.get(), static_cast<std::int64_t>(old->size), SEEK_SET) == 0) {
        read_.size = old->size;
    }
    return true;
}

/// Whether it stopped short of the end.
bool FollowedFile::read_some() {
    std::array<char, chunk_size> chunk;
    static_cast<void>(std::fseek(file_.get(), 0, SEEK_CUR));  // Forgets that it was at the end.
    for (int count = 0; count < chunks_at_a_time; ++count) {
        const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file_.get());
        if (size > 0) take({chunk.data(), size});
        if (size < chunk.size()) return false;
    }
    return true;
}

void FollowedFile::take(std::string_view bytes) {
    if (std::exchange(read_.size, read_.size + bytes.size()) == 0) bytes = without_byte_order_mark(bytes);
    settles_.emplace(quiet_time);
    const Instant arrival = now();
    for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
        std::string_view line = bytes.substr(0, end);
        if (!partial_line_.empty()) line = partial_line_.append(line);
        if (line.ends_with('\r')) line.remove_suffix(1);
        reader_->take(line, arrival);
        partial_line_.clear();
        bytes.remove_prefix(end + 1);
    }
    partial_line_ += bytes;
}

void FollowedFile::end_line() {
    if (!partial_line_.empty()) reader_->take(std::exchange(partial_line_, {}), now());
}

}  // namespace testtape
