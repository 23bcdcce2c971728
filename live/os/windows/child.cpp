#include "live/os/child.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <span>
#include <thread>

#include "engine/support/log.hpp"
#include "live/os/interrupt.hpp"
#include "live/os/processes.hpp"
#include "live/os/system.hpp"
#include "live/os/windows/launch.hpp"

namespace testtape {
namespace {

using windows::Handle;

/// A job object, which the processes that a member starts belong to as well. Its members end with us, even if
/// we are killed.
class Job {
public:
    Job() { set_limits(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE); }

    [[nodiscard]] bool adopt(const Handle& process) const {
        return AssignProcessToJobObject(job_.get(), process.get()) != 0;
    }
    void let_go() const { set_limits(0); }
    void end() const { TerminateJobObject(job_.get(), 1); }

    [[nodiscard]] std::vector<int> members() const {
        constexpr std::size_t most = 1024;
        std::array<ULONG_PTR, most + 1> room{};
        auto* const list = reinterpret_cast<JOBOBJECT_BASIC_PROCESS_ID_LIST*>(room.data());
        QueryInformationJobObject(job_.get(), JobObjectBasicProcessIdList, list, sizeof room, nullptr);
        const auto ids =
            std::span(room).subspan(1, std::min<std::size_t>(list->NumberOfProcessIdsInList, most));
        return {ids.begin(), ids.end()};
    }

private:
    void set_limits(DWORD flags) const {
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
        // A test may start a process that asks to leave its job, and would fail if it could not.
        limits.BasicLimitInformation.LimitFlags = flags | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
        SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    }

    Handle job_{CreateJobObjectW(nullptr, nullptr)};
};

/// .NET writes even to a pipe in the code page of its console. That is ours, and UTF-8 while any of these
/// lives.
class ConsoleInUtf8 {
public:
    ConsoleInUtf8() {
        const std::lock_guard lock(mutex);
        if (users++ > 0) return;
        former = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
    }
    ConsoleInUtf8(const ConsoleInUtf8&) = delete;
    ConsoleInUtf8& operator=(const ConsoleInUtf8&) = delete;
    ~ConsoleInUtf8() {
        const std::lock_guard lock(mutex);
        if (--users == 0) SetConsoleOutputCP(former);
    }

private:
    static inline std::mutex mutex;
    static inline std::size_t users = 0;
    static inline UINT former = 0;
};

}  // namespace

class Child::State {
public:
    State(const CommandLine& command, Offspring offspring) : offspring_(offspring) {
        constexpr DWORD pipe_size = 1U << 20U;  // So that it seldom waits for us.
        SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
        const Handle nothing = windows::owned(
            CreateFileW(L"NUL", GENERIC_READ, windows::share_all, &inherited, OPEN_EXISTING, 0, nullptr));
        HANDLE our_end = nullptr;
        HANDLE its_end = nullptr;
        if (CreatePipe(&our_end, &its_end, &inherited, pipe_size) == 0) fail(command);
        pipe_.reset(our_end);
        const Handle closer(its_end);
        SetHandleInformation(our_end, HANDLE_FLAG_INHERIT, 0);
        // Ctrl+C does not reach a new group. Where we have no console, it would get a window.
        const DWORD flags =
            CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | (GetConsoleOutputCP() == 0 ? CREATE_NO_WINDOW : 0U);
        launched_ = windows::launch(command, flags, std::array{nothing.get(), its_end});
        if (!job_.adopt(launched_.process)) fail(command);
        ResumeThread(launched_.thread.get());
        if (is_logging()) verbose("started process {}: {}", launched_.id, without_values(command));
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    State(State&&) = delete;
    State& operator=(State&&) = delete;

    ~State() {
        if (exit_code_ && offspring_ == Offspring::live_on) return;
        if (!exit_code_) verbose("ending process {} and its job", launched_.id);
        job_.end();
        // A dying member still holds its files, in a folder that may be about to be removed.
        for (const Deadline end(std::chrono::seconds(2)); !job_.members().empty() && !end.passed();)
            std::this_thread::sleep_for(wait_slice / 10);
    }

    std::optional<int> advance(TimeLimit patience) {
        const bool has_written = read_more();
        if (exit_code_) return exit_code_;
        exit_code_ = windows::exit_code_within(launched_.process,
                                               has_written ? 0 : static_cast<DWORD>(patience.count()));
        if (!exit_code_) return std::nullopt;
        verbose("process {} exited with {}", launched_.id, *exit_code_);
        if (offspring_ == Offspring::end) job_.end();
        if (offspring_ == Offspring::live_on) job_.let_go();
        read_more();
        return exit_code_;
    }

    [[nodiscard]] const std::string& output() const { return output_; }
    [[nodiscard]] const Job& job() const { return job_; }

private:
    [[noreturn]] void fail(const CommandLine& command) const {
        const std::string reason = windows::last_error().message();
        if (launched_.process) TerminateProcess(launched_.process.get(), 1);
        throw Error(fmt::format("{}: cannot be started: {}", command.program.string(), reason));
    }

    bool read_more() {
        DWORD size = 0;
        if (PeekNamedPipe(pipe_.get(), nullptr, 0, nullptr, &size, nullptr) == 0 || size == 0) return false;
        std::string bytes(size, 0);
        if (ReadFile(pipe_.get(), bytes.data(), size, &size, nullptr) == 0) return false;
        bytes.resize(size);
        keep(output_, bytes);
        return true;
    }

    InterruptGuard guard_;
    ConsoleInUtf8 console_;
    Offspring offspring_;
    Job job_;
    Handle pipe_;
    windows::Launched launched_;
    std::string output_;
    std::optional<int> exit_code_;
};

// Not in the current folder, where a repository could have put a git.exe of its own.
std::optional<std::filesystem::path> find_program(std::string_view name) {
    return windows::program_for(name, environment("PATH"));
}

int own_process_id() { return static_cast<int>(GetCurrentProcessId()); }

Child::Child(const CommandLine& command, Offspring offspring)
    : state_(std::make_unique<State>(command, offspring)) {}

Child::~Child() = default;

std::optional<int> Child::poll(TimeLimit patience) { return state_->advance(patience); }

bool Child::has_process_of(const std::filesystem::path& program) const {
    return std::ranges::any_of(state_->job().members(), [&](int id) {
        const auto facts = ProcessFacts::of(id);
        return facts && facts->runs(program);
    });
}

const std::string& Child::output() const { return state_->output(); }

}  // namespace testtape
