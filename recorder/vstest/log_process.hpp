#pragma once

#include <memory>
#include <string_view>

#include "recorder/vstest/log_exchange.hpp"
#include "recorder/vstest/log_record.hpp"

namespace testtape::vstest {

/// Reads the records that one process wrote.
class LoggedProcess {
public:
    LoggedProcess() = default;
    LoggedProcess(const LoggedProcess&) = delete;
    LoggedProcess& operator=(const LoggedProcess&) = delete;
    LoggedProcess(LoggedProcess&&) = delete;
    LoggedProcess& operator=(LoggedProcess&&) = delete;
    virtual ~LoggedProcess() = default;

    /// Whether events now hold all that the record says. Throws Error for a message that is damaged.
    virtual bool take(const Record& record) = 0;

    virtual void finish() = 0;

    /// That of its latest request.
    virtual LoggedSession& session() = 0;
};

/// The platform's version, if this is the first record of a process: `18.7.0`.
std::optional<std::string_view> version_in(const Record& record);

std::unique_ptr<LoggedProcess> make_logged_runner(const Record& first, Stamper& out);

/// A host, a collector, or a program of another name.
std::unique_ptr<LoggedProcess> make_logged_child(const Record& first, Stamper& out);

}  // namespace testtape::vstest
