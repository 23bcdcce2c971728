#pragma once

#include <filesystem>

#include "live/os/fifo.hpp"
#include "recorder/python/messages.hpp"

namespace testtape::python {

/// The reading end of TEST_RUN_PIPE.
class Pipe {
public:
    /// Makes the FIFO. Throws Error.
    Pipe(const std::filesystem::path& path, Hearer hearer) : fifo_(path), reader_(std::move(hearer)) {}

    /// Reads what has come, or a few megabytes of it, and does not wait.
    void catch_up() {
        fifo_.catch_up([&](std::string_view bytes) { reader_.take(bytes); });
    }

    /// Reads the rest, once the writers have gone.
    void finish() {
        catch_up();
        reader_.finish();
    }

private:
    Fifo fifo_;
    MessageReader reader_;
};

}  // namespace testtape::python
