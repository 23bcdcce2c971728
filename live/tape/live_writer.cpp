#include "live/tape/live_writer.hpp"

#include <fmt/format.h>
#include <zstd.h>

#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include "engine/contracts/error.hpp"
#include "live/os/disk.hpp"
#include "live/os/file_writing.hpp"

namespace testtape::tape {
namespace {

namespace fs = std::filesystem;

Error unwritable(const fs::path& path, int number) {
    return Error(
        fmt::format("{}: cannot be written: {}", path.string(), std::generic_category().message(number)));
}

/// One zstd frame with a checksum.
std::string as_commit(std::string_view database) {
    const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string frame(ZSTD_compressBound(database.size()), '\0');
    const auto size =
        ZSTD_compress2(context.get(), frame.data(), frame.size(), database.data(), database.size());
    if (ZSTD_isError(size) != 0) throw Error(ZSTD_getErrorName(size));
    frame.resize(size);
    return frame;
}

}  // namespace

void LiveWriter::open() {
    const std::string head = TapeWriter().cut();
    std::error_code ignored;
    is_device_ = fs::is_other(path_, ignored);
    try {
        if (!is_device_) write_privately(path_, head);
    } catch (const Error& error) {
        if (!fs::is_regular_file(path_, ignored)) throw;
        throw Error(fmt::format("{}. The file that is there is not of this run", error.what()));
    }
    file_ = os::open(path_, os::Open::append);
    if (!file_) throw unwritable(path_, errno);
    static_cast<void>(std::setvbuf(file_.get(), nullptr, _IONBF, 0));
    if (is_device_) write(head);
}

SourceId LiveWriter::add_source(const Source& source) {
    uncommitted_.add_source(source);
    return whole_.add_source(source);
}

SessionId LiveWriter::add_session(const Session& session) {
    uncommitted_.add_session(session);
    return whole_.add_session(session);
}

RunId LiveWriter::add_run(const Run& run) {
    uncommitted_.add_run(run);
    return whole_.add_run(run);
}

void LiveWriter::append(const Event& event) {
    whole_.append(event);
    if (!file_) return;
    uncommitted_.append(event);
    changed_ = true;
}

void LiveWriter::commit() {
    if (file_ && std::exchange(changed_, false)) write(as_commit(uncommitted_.cut()));
}

void LiveWriter::commit_stopgap(std::string_view tape) {
    if (file_) write(as_commit(tape));
}

void LiveWriter::close() {
    bytes_ = whole_.close();
    if (!is_device_) {
        file_.reset();  // Windows does not replace a file that is open.
        return write_privately(path_, bytes_);
    }
    if (!file_) throw Error(fmt::format("{}: the tape is not whole", path_.string()));
    commit();
}

void LiveWriter::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size()) return;
    const int number = errno;
    file_.reset();
    throw unwritable(path_, number);
}

}  // namespace testtape::tape
