#include "live/os/child.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/readable_pipe.hpp>
#include <boost/asio/writable_pipe.hpp>
// Boost 1.81 needs the pipes first.
#include <boost/asio/connect_pipe.hpp>
#include <boost/process/v2/environment.hpp>
#include <boost/process/v2/process.hpp>
#include <boost/process/v2/start_dir.hpp>
#include <boost/process/v2/stdio.hpp>
#include <csignal>
#include <mutex>
#include <thread>

#include "engine/support/log.hpp"
#include "engine/support/text.hpp"
#include "live/os/interrupt.hpp"

// Boost 1.81 leaves this part out of its headers.
#if defined(BOOST_PROCESS_V2_HEADER_ONLY) && __has_include(<boost/process/v2/impl/environment.ipp>)
#include <boost/process/v2/impl/environment.ipp>
#include "live/os/processes.hpp"
#endif

namespace testtape {
namespace {

namespace asio = boost::asio;
namespace process = boost::process::v2;
using boost::system::error_code;

/// A session, and so a process group, that has the id of its leader.
class Group {
public:
    /// Boost.Process calls this in the child.
    static error_code on_exec_setup(process::posix::default_launcher& /*launcher*/,
                                    const process::filesystem::path& /*program*/,
                                    const char* const* /*arguments*/) {
        return setsid() == -1 ? error_code(errno, boost::system::system_category()) : error_code();
    }

    void adopt(process::process& leader) { id_ = leader.id(); }
    void end() const { kill(-id_, SIGKILL); }
    [[nodiscard]] bool has_members() const { return kill(-id_, 0) == 0; }

    [[nodiscard]] bool has_process_of(const std::filesystem::path& program) const {
        std::error_code ignored;
        for (std::filesystem::directory_iterator entry("/proc", ignored), end; entry != end;
             entry.increment(ignored)) {
            const auto process = parse_integer(entry->path().filename().string());
            if (!process || getpgid(static_cast<pid_t>(*process)) != id_) continue;
            const auto facts = ProcessFacts::of(static_cast<int>(*process));
            if (facts && facts->runs(program)) return true;
        }
        return false;
    }

private:
    pid_t id_ = 0;
};

int exit_code_of(const process::process& child) {
    const int status = child.native_exit_code();
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

std::vector<std::string> environment_with(const Variables& variables) {
    std::vector<std::string> entries;
    for (const auto entry : process::environment::current()) {
        if (!variables.contains(entry.key().string())) entries.push_back(entry.string());
    }
    for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

}  // namespace

class Child::State {
public:
    State(const CommandLine& command, Offspring offspring) : process_(start(command)) {
        if (is_logging()) verbose("started process {}: {}", process_.id(), without_values(command));
        group_.adopt(process_);
        read_more();
        process_.async_wait([this, offspring, id = process_.id()](const error_code& error, int /*code*/) {
            // At once, since the id is free for another process when the group has no member left.
            outlived_ = offspring == Offspring::stay;
            if (offspring == Offspring::end) group_.end();
            exit_code_ = error ? -1 : exit_code_of(process_);
            verbose("process {} exited with {}", id, *exit_code_);
        });
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    State(State&&) = delete;
    State& operator=(State&&) = delete;

    ~State() {
        if (outlived_ && group_.has_members()) group_.end();
        if (exit_code_) return;
        verbose("ending process {} and its group", process_.id());
        group_.end();
        error_code ignored;
        process_.wait(ignored);
        // A dying member could still write into a folder that is about to be removed.
        for (const Deadline end(5 * wait_slice); group_.has_members() && !end.passed();) {
            std::this_thread::sleep_for(wait_slice / 10);
        }
    }

    std::optional<int> advance(TimeLimit patience) {
        io_.restart();
        if (!exit_code_) io_.run_one_for(patience);
        // Bounded, for a child that never stops writing.
        for (int reads = 0; reads < 256 && io_.poll_one() > 0; ++reads) {
        }
        outlived_ = outlived_ && group_.has_members();
        return exit_code_;
    }

    [[nodiscard]] const std::string& output() const { return output_; }
    [[nodiscard]] const Group& group() const { return group_; }

private:
    process::process start(const CommandLine& command) {
        const std::vector<std::string> environment = environment_with(command.variables);
        const std::filesystem::path folder = command.folder.empty() ? "." : command.folder;
        // A fork must not catch another thread between making a pipe and closing its end.
        static std::mutex one_at_a_time;
        const std::lock_guard lock(one_at_a_time);
        try {
            asio::writable_pipe child_end(io_);
            asio::connect_pipe(pipe_, child_end);
            return process::process(
                io_, command.program.native(), command.arguments, group_,
                process::process_stdio{nullptr, child_end.native_handle(), child_end.native_handle()},
                process::process_start_dir(folder.native()), process::process_environment(environment));
        } catch (const boost::system::system_error& error) {
            throw Error(
                fmt::format("{}: cannot be started: {}", command.program.string(), error.code().message()));
        }
    }

    void read_more() {
        pipe_.async_read_some(asio::buffer(chunk_), [this](const error_code& error, std::size_t size) {
            keep(output_, {chunk_.data(), size});
            if (!error) read_more();
        });
    }

    InterruptGuard guard_;
    asio::io_context io_;
    asio::readable_pipe pipe_{io_};
    Group group_;
    process::process process_;
    std::array<char, 16384> chunk_{};
    std::string output_;
    std::optional<int> exit_code_;
    bool outlived_ = false;  ///< The group has had members ever since the exit, so its id is still ours.
};

std::optional<std::filesystem::path> find_program(std::string_view name) {
    const auto found = process::environment::find_executable(std::string(name));
    if (found.empty()) return std::nullopt;
    return std::filesystem::absolute(found.native());
}

int own_process_id() { return static_cast<int>(process::current_pid()); }

Child::Child(const CommandLine& command, Offspring offspring)
    : state_(std::make_unique<State>(command, offspring)) {}

Child::~Child() = default;

std::optional<int> Child::poll(TimeLimit patience) { return state_->advance(patience); }

bool Child::has_process_of(const std::filesystem::path& program) const {
    return state_->group().has_process_of(program);
}

const std::string& Child::output() const { return state_->output(); }

}  // namespace testtape
