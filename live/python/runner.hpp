#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/run/driver.hpp"
#include "live/python/host.hpp"
#include "recorder/python/coverage.hpp"

namespace testtape::python {

class Batch;

/// Gives each host the least number that no running host has, from 1. It names the host's databases, so those
/// that a project keeps between runs are found again. Several threads may use it.
class HostNumbers {
public:
    /// The number is free again when the pointer goes, which it must before this object does.
    std::shared_ptr<const std::size_t> take();

private:
    std::mutex mutex_;
    std::set<std::size_t> taken_;
};

/// The hosts of one project, and the framework's verdict on what they have run together.
class Runner {
public:
    struct Setup {
        CommandLine command;
        std::filesystem::path reports;  ///< A folder for the files that are not yet, or never, the project's.
        bool measures = false;          ///< For --coverage.
        Coverage* coverage = nullptr;
        HostNumbers* numbers = nullptr;
        std::function<void(std::string_view)> tell;  ///< It must suit any thread.
    };

    /// `waiting` has listed the suite, and runs the first native assignment. It may be null.
    Runner(const run::Suite& suite, Setup setup, std::unique_ptr<Host> waiting);
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    Runner(Runner&&) = delete;
    Runner& operator=(Runner&&) = delete;
    ~Runner();

    /// It must not outlive the runner.
    [[nodiscard]] std::unique_ptr<run::Driver> driver();

    /// As run::Driver::run.
    run::Ended run(const run::Assignment& work, const run::Report& report, const std::stop_token& stop);

    /// When all hosts have ended: makes the project's reports of their parts. Gives what fails the run.
    std::vector<std::string> conclude();

private:
    /// What the project's reports and its verdict have from a host.
    enum class Share : std::uint8_t { all, part, none };

    /// The framework's objection to a part, which may only be that it was a part.
    struct Objection {
        std::string text;
        std::size_t tests = 0;
    };

    Share share_of(const run::Assignment& work);
    std::unique_ptr<Host> host_for(const run::Assignment& work, Share share, std::size_t number,
                                   const std::string& ids);
    HostEnd attend(const run::Assignment& work, Share share, Batch& batch, const run::Report& report,
                   const std::stop_token& stop);
    [[nodiscard]] std::string objection_in(const HostEnd& end, const Batch& batch) const;
    bool stands(const Objection& objection);
    std::vector<std::string> merge_reports();

    std::string project_;
    std::string framework_;
    std::vector<std::string> ids_;
    std::size_t runnable_ = 0;
    bool has_errors_ = false;
    Setup setup_;

    std::mutex mutex_;  ///< For all below.
    std::unique_ptr<Host> waiting_;
    std::size_t hosts_ = 0;
    bool has_whole_ = false;          ///< One host has been given the run, and the reports are its own.
    bool lacks_part_ = false;         ///< A host has died or been ended, and has written nothing.
    std::set<std::size_t> assigned_;  ///< The items that any host has been given.
    std::optional<Objection> objection_;
};

}  // namespace testtape::python
