#include "engine/support/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

#include <memory>
#include <mutex>
#include <utility>

#include "engine/support/text.hpp"

namespace testtape {
namespace {

/// The library's own sinks would write past the masking of secrets.
class LineSink final : public spdlog::sinks::base_sink<std::mutex> {
public:
    explicit LineSink(std::function<void(std::string_view)> show) : show_(std::move(show)) {}

private:
    void sink_it_(const spdlog::details::log_msg& message) override {
        spdlog::memory_buf_t line;
        formatter_->format(message, line);
        show_(trim({line.data(), line.size()}));
    }
    void flush_() override {}

    std::function<void(std::string_view)> show_;
};

std::unique_ptr<spdlog::logger> verbose_logger;

}  // namespace

void start_logging(std::function<void(std::string_view)> show) {
    verbose_logger =
        std::make_unique<spdlog::logger>("testtape", std::make_shared<LineSink>(std::move(show)));
    verbose_logger->set_pattern("[%H:%M:%S.%e] %v");
}

bool is_logging() { return verbose_logger != nullptr; }

void log_line(std::string_view line) { verbose_logger->info(line); }

}  // namespace testtape
