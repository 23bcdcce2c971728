#include "recorder/python/pipe.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "engine/contracts/error.hpp"

namespace testtape::python {

Pipe::Pipe(const std::filesystem::path& path, Hearer hearer) : reader_(std::move(hearer)) {
    // Being a writer too, it meets no end of file between two others.
    if (mkfifo(path.c_str(), S_IRUSR | S_IWUSR) == 0)
        descriptor_ = open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (descriptor_ == -1) {
        throw Error(fmt::format("{}: no pipe can be made there: {}", path.string(),
                                std::generic_category().message(errno)));
    }
#ifdef F_SETPIPE_SZ
    fcntl(descriptor_, F_SETPIPE_SZ, 1024 * 1024);  // So that tests seldom wait for us.
#endif
}

Pipe::~Pipe() { close(descriptor_); }

void Pipe::catch_up() {
    constexpr int most_reads = 128;
    std::array<char, 65536> chunk;
    for (int reads = 0; reads < most_reads; ++reads) {
        const ssize_t size = read(descriptor_, chunk.data(), chunk.size());
        if (size <= 0) return;
        reader_.take({chunk.data(), static_cast<std::size_t>(size)});
    }
}

void Pipe::finish() {
    catch_up();
    reader_.finish();
}

}  // namespace testtape::python
