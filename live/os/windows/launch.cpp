#include "live/os/windows/launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "engine/support/shell.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"
#include "live/os/system.hpp"

namespace testtape::windows {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_line = 32'766;
constexpr std::size_t longest_line_of_cmd = 8'191;

[[noreturn]] void fail_to_start(const CommandLine& command, std::string_view why) {
    throw Error(fmt::format("{}: cannot be started: {}", command.program.string(), why));
}

/// The standard library would drop one of the two backslashes of a share.
fs::path in_full_form(const fs::path& path) {
    std::wstring whole(GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), 0);
    whole.resize(GetFullPathNameW(path.c_str(), static_cast<DWORD>(whole.size()), whole.data(), nullptr));
    return whole;
}

std::optional<fs::path> with_ending(const fs::path& path) {
    const bool has_one = is_one_of(path.extension().string(), {".com", ".exe", ".bat", ".cmd"});
    for (const char* ending : {"", ".com", ".exe", ".bat", ".cmd"}) {
        const fs::path file = fs::path(path) += ending;
        // A program from the Store is a reparse point that cannot be opened. A missing file has all
        // attributes.
        if ((has_one || *ending != 0) && (GetFileAttributesW(file.c_str()) & FILE_ATTRIBUTE_DIRECTORY) == 0)
            return in_full_form(file);
    }
    return std::nullopt;
}

/// Names ignore case, and an empty value is none.
std::wstring environment_block(const Variables& variables) {
    std::map<std::string, std::string> entries;
    for (const Variables& layer : {whole_environment(), variables}) {
        for (const auto& [name, value] : layer)
            entries[upper_cased(name)] = value.empty() ? "" : fmt::format("{}={}", name, value);
    }
    std::wstring block;
    for (const auto& [name, entry] : entries) {
        if (!entry.empty()) block += wide(entry) + L'\0';
    }
    return block + L'\0';
}

std::string line_for_program(const fs::path& program, const CommandLine& command) {
    std::string line = fmt::format("\"{}\"", program.string());
    for (const std::string& word : command.arguments) {
        const bool is_plain = !word.empty() && word.find_first_of(" \t\n\v\"") == npos;
        line += ' ' + (is_plain ? word : in_double_quotes(word, "\\\""));
    }
    return line;
}

/// cmd reads the line first. It leaves alone what is in quotes, but for `%`. What a variable has given it
/// does not read again, so each `%` comes from one.
std::string line_for_cmd(const fs::path& script, CommandLine& command) {
    std::string line = fmt::format("\"{}\"", script.string());
    for (const std::string& word : command.arguments) {
        if (word.find_first_of("\r\n") != npos)
            fail_to_start(command, "a batch file cannot be given a line break");
        line += ' ' + (is_plain_for(Shell::cmd, word) ? word : in_double_quotes(word, "\"\""));
    }
    if (std::ranges::count(line, '%') > 1) {
        command.variables["TESTTAPE_PERCENT"] = "%";
        line = replaced(line, "%", "%TESTTAPE_PERCENT%");
    }
    return fmt::format("cmd.exe /d /v:off /s /c \"{}\"", line);
}

fs::path cmd_program() {
    std::wstring folder(MAX_PATH, 0);
    folder.resize(GetSystemDirectoryW(folder.data(), MAX_PATH));
    return fs::path(folder) / "cmd.exe";
}

/// Other threads start children too, and none may get the handles of another.
class InheritedHandles {
public:
    explicit InheritedHandles(std::array<HANDLE, 2> handles) : handles_(handles) {
        SIZE_T size = 0;
        InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
        bytes_.resize(size);
        InitializeProcThreadAttributeList(list(), 1, 0, &size);
        UpdateProcThreadAttribute(list(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  static_cast<void*>(handles_.data()), sizeof handles_, nullptr, nullptr);
    }
    InheritedHandles(const InheritedHandles&) = delete;
    InheritedHandles& operator=(const InheritedHandles&) = delete;
    ~InheritedHandles() { DeleteProcThreadAttributeList(list()); }

    LPPROC_THREAD_ATTRIBUTE_LIST list() {
        return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(bytes_.data());
    }

private:
    std::array<HANDLE, 2> handles_;
    std::vector<std::byte> bytes_;
};

}  // namespace

std::optional<fs::path> program_for(const fs::path& name, std::string_view search_path) {
    if (name.has_parent_path()) return with_ending(name);
    for (; !search_path.empty(); search_path = after(search_path, ";")) {
        const fs::path folder = replaced(before(search_path, ";"), "\"", "");
        if (auto found = folder.empty() ? std::nullopt : with_ending(folder / name)) return found;
    }
    return std::nullopt;
}

Launched launch(const CommandLine& command, DWORD flags,
                std::optional<std::array<HANDLE, 2>> input_and_output) {
    const auto program = with_ending(command.program);
    if (!program) fail_to_start(command, "there is no such .exe, .cmd or .bat file");
    const bool is_batch = is_one_of(program->extension().string(), {".bat", ".cmd"});
    CommandLine given = command;
    std::wstring line = wide(is_batch ? line_for_cmd(*program, given) : line_for_program(*program, given));
    if (const std::size_t most = is_batch ? longest_line_of_cmd : longest_line; line.size() > most) {
        fail_to_start(command, fmt::format("its command line has {} characters, and Windows takes {}",
                                           grouped(line.size()), grouped(most)));
    }

    STARTUPINFOEXW start{.StartupInfo = {.cb = sizeof start,
                                         .dwFlags = STARTF_USESTDHANDLES,
                                         .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                                         .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                                         .hStdError = GetStdHandle(STD_ERROR_HANDLE)}};
    std::optional<InheritedHandles> inherited;
    if (input_and_output) {
        start.StartupInfo.hStdInput = input_and_output->front();
        start.StartupInfo.hStdOutput = start.StartupInfo.hStdError = input_and_output->back();
        start.lpAttributeList = inherited.emplace(*input_and_output).list();
    }
    std::wstring variables = environment_block(given.variables);
    const fs::path folder = in_full_form(command.folder / ".");
    if (!command.folder.empty() && !in_full_form(".").has_root_name())
        fail_to_start(command,
                      "the current folder is on a share. Give that a drive letter, as cmd's pushd does");
    PROCESS_INFORMATION made{};
    if (CreateProcessW((is_batch ? cmd_program() : *program).c_str(), line.data(), nullptr, nullptr, TRUE,
                       flags | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT, variables.data(),
                       folder.c_str(), &start.StartupInfo, &made) == 0)
        fail_to_start(command, last_error().message());
    return {Handle(made.hProcess), Handle(made.hThread), static_cast<int>(made.dwProcessId)};
}

std::optional<int> exit_code_within(const Handle& process, DWORD milliseconds) {
    DWORD code = 0;
    if (WaitForSingleObject(process.get(), milliseconds) == WAIT_TIMEOUT) return std::nullopt;
    return GetExitCodeProcess(process.get(), &code) != 0 ? static_cast<int>(code) : -1;
}

}  // namespace testtape::windows
