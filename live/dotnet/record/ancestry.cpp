#include "live/dotnet/record/ancestry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "engine/contracts/error.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"
#include "live/os/foreground.hpp"
#include "recorder/dotnet/assembly.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

class Process {
public:
    explicit Process(int id) : folder_(fmt::format("/proc/{}", id)) {
        std::ifstream line(folder_ / "cmdline", std::ios::binary);
        for (std::string word; std::getline(line, word, '\0');) words_.push_back(word);
    }

    [[nodiscard]] bool exists() const { return !words_.empty(); }

    [[nodiscard]] Process parent() const {
        std::ifstream file(folder_ / "stat");
        std::string line;
        std::getline(file, line);
        char state = 0;
        int id = 0;
        std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> id;
        return Process(id);
    }

    [[nodiscard]] bool is_recorder() const {
        std::error_code ignored;
        return fs::equivalent(folder_ / "exe", own_program(), ignored);
    }

    /// An application starts itself again to watch over its tests, or to retry them.
    [[nodiscard]] bool works_for_its_parent() const {
        return std::ranges::any_of(words_,
                                   [](const std::string& word) { return word.starts_with("--internal-"); });
    }

    [[nodiscard]] bool is_test_host() const try {
        std::error_code ignored;
        const fs::path program = fs::read_symlink(folder_ / "exe", ignored);
        if (program.stem() == "testhost" || is_application(program.string() + ".dll")) return true;
        if (std::ranges::count(words_, "testhost.dll", file_name) > 0) return true;
        if (program.filename() != "dotnet" || words_.size() < 2) return false;
        const std::string& assembly = words_[words_[1] == "exec" && words_.size() > 2 ? 2 : 1];
        return assembly.ends_with(".dll") && is_application(folder_ / "cwd" / assembly);
    } catch (const Error&) {
        return false;
    }

private:
    fs::path folder_;
    std::vector<std::string> words_;
};

}  // namespace

bool was_started_by_a_test(int process) {
    for (Process child(process); child.exists();) {
        Process parent = child.parent();
        if (!parent.exists() || parent.is_recorder()) break;
        if (!child.works_for_its_parent() && parent.is_test_host()) return true;
        child = std::move(parent);
    }
    return false;
}

std::optional<int> writer_of(const fs::path& log) {
    constexpr std::size_t near = 4096;
    std::string head(near, '\0');
    std::ifstream file(log, std::ios::binary);
    file.read(head.data(), near);
    head.resize(static_cast<std::size_t>(file.gcount()));
    std::string_view rest =
        contains(before(head, "\n"), "TpTrace ") ? after(head, " 0 : ") : after(head, " PID: ");
    const auto id = parse_integer(take_all(rest, "0123456789"));
    if (id && !rest.empty()) return static_cast<int>(*id);
    return head.size() == near ? std::optional(0) : std::nullopt;
}

}  // namespace testtape::dotnet
