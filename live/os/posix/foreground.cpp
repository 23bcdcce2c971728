#include "live/os/foreground.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <system_error>

#include "engine/support/log.hpp"
#include "live/os/interrupt.hpp"
#include "live/os/temporary_folder.hpp"

namespace testtape {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

constexpr std::array watched_signals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGCHLD};

/// As it was before survive_failed_writes.
std::optional<sigset_t> inherited_mask;

int checked(int result) {
    if (result == -1) throw Error("no process can be started: " + std::generic_category().message(errno));
    return result;
}

/// While it lives, signals wait.
class HeldSignals {
public:
    HeldSignals() {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &former_);
    }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &former_, nullptr); }

    [[nodiscard]] const sigset_t& former() const { return former_; }

private:
    sigset_t former_{};
};

/// What each watched signal did before, and does again when this goes.
class FormerActions {
public:
    FormerActions() {
        for (const int number : watched_signals) sigaction(number, nullptr, &actions_[number]);
    }
    FormerActions(const FormerActions&) = delete;
    FormerActions& operator=(const FormerActions&) = delete;
    ~FormerActions() {
        for (const auto& [number, action] : actions_) sigaction(number, &action, nullptr);
    }

    [[nodiscard]] bool ignored(int number) const { return actions_.at(number).sa_handler == SIG_IGN; }

private:
    std::map<int, struct sigaction> actions_;
};

/// An idle process in our group. A signal that has reached it too was sent to the whole group, as Ctrl+C is,
/// so the command has it already. Nothing else tells the two apart, and to many programs a second Ctrl+C
/// means "stop at once".
class Bystander {
public:
    /// Signals must be held.
    Bystander() {
        std::array<int, 2> ends{};
        checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()));
        id_ = checked(fork());
        socket_ = ends[id_ == 0 ? 1 : 0];
        close(ends[id_ == 0 ? 0 : 1]);
        if (id_ == 0) answer();
    }
    Bystander(const Bystander&) = delete;
    Bystander& operator=(const Bystander&) = delete;
    ~Bystander() {
        close(socket_);
        waitpid(id_, nullptr, 0);
    }

    [[nodiscard]] bool has_got(int number) const {
        const HeldSignals held;
        bool got = false;
        return send(socket_, &number, sizeof number, MSG_NOSIGNAL) > 0 && read(socket_, &got, 1) == 1 && got;
    }

private:
    [[noreturn]] void answer() const {
        for (int number = 0; read(socket_, &number, sizeof number) > 0;) {
            sigset_t asked;
            sigemptyset(&asked);
            sigaddset(&asked, number);
            const timespec at_once{};
            const bool got = sigtimedwait(&asked, nullptr, &at_once) == number;
            if (write(socket_, &got, 1) != 1) break;
        }
        _exit(0);
    }

    pid_t id_ = 0;
    int socket_ = -1;
};

/// Boost.Process would close the descriptors that the command should inherit.
class Supervisor {
public:
    Supervisor(const CommandLine& command, TimeLimit period, const std::function<void()>& tick)
        : period_(period), tick_(&tick) {
        const HeldSignals held;
        throw_if_interrupted();
        for (const int number : watched_signals) {
            if (number == SIGCHLD || !former_.ignored(number)) signals_.add(number);
        }
        bystander_.emplace();
        child_ = checked(fork());
        if (child_ != 0) return;
        for (const int number : watched_signals) {
            static_cast<void>(std::signal(number, former_.ignored(number) ? SIG_IGN : SIG_DFL));
        }
        pthread_sigmask(SIG_SETMASK, inherited_mask ? &*inherited_mask : &held.former(), nullptr);
        become(command);
    }

    [[nodiscard]] pid_t child() const { return child_; }

    Ending run() {
        // A solution has several logs for each project. The command has its own limit by now.
        if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
            files.rlim_cur = files.rlim_max;
            setrlimit(RLIMIT_NOFILE, &files);
        }
        await_signal();
        await_tick();
        io_.run();
        return ending_;
    }

private:
    void await_signal() {
        signals_.async_wait([this](const error_code& /*error*/, int number) {
            if (number != SIGCHLD) pass_on(number);
            await_signal();
            look_for_end();
        });
    }

    void await_tick() {
        timer_.expires_after(period_);
        timer_.async_wait([this](const error_code& /*error*/) {
            await_tick();
            (*tick_)();
            look_for_end();  // We may have been started with SIGCHLD blocked.
        });
    }

    void pass_on(int number) {
        if (ending_.stopped_by == 0 && number != SIGUSR1 && number != SIGUSR2) ending_.stopped_by = number;
        if (!bystander_->has_got(number)) kill(child_, number);
    }

    void look_for_end() {
        int status = 0;
        if (waitpid(child_, &status, WNOHANG) != child_) return;
        ending_.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        ending_.exit_code = WIFSIGNALED(status) ? 128 + ending_.signal : WEXITSTATUS(status);
        io_.stop();
    }

    TimeLimit period_;
    const std::function<void()>* tick_;
    FormerActions former_;
    asio::io_context io_;
    asio::signal_set signals_{io_};
    asio::steady_timer timer_{io_};
    std::optional<Bystander> bystander_;
    pid_t child_ = 0;
    Ending ending_;
};

}  // namespace

void survive_failed_writes() {
    sigset_t failures;
    sigemptyset(&failures);
    sigaddset(&failures, SIGPIPE);
    sigaddset(&failures, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &failures, inherited_mask ? nullptr : &inherited_mask.emplace());
}

Ending run_in_foreground(const CommandLine& command, TimeLimit period, const std::function<void()>& tick,
                         const TemporaryFolder* folder) {
    Supervisor supervisor(command, period, tick);
    if (folder != nullptr) folder->lend_to(supervisor.child());
    verbose("started process {}: {}", supervisor.child(), without_values(command));
    const Ending ending = supervisor.run();
    verbose("process {} exited with {}", supervisor.child(), ending.exit_code);
    return ending;
}

void become(const CommandLine& command) {
    for (const auto& [name, value] : command.variables) setenv(name.c_str(), value.c_str(), 1);
    std::vector<std::string> words = command.arguments;
    words.insert(words.begin(), command.program.string());
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    execvp(pointers[0], pointers.data());

    const int number = errno;
    const std::string message = fmt::format("testtape: {}: cannot be started: {}\n", words[0],
                                            std::generic_category().message(number));
    static_cast<void>(std::fputs(message.c_str(), stderr));
    _exit(number == ENOENT ? 127 : 126);
}

void die_by(int signal) {
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    static_cast<void>(std::signal(signal, SIG_DFL));
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    static_cast<void>(std::raise(signal));
    _exit(128 + signal);
}

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

}  // namespace testtape
