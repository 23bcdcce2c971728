#include "live/dotnet/dumps.hpp"

#include <fmt/format.h>

#include <span>
#include <utility>

#include "engine/support/escapes.hpp"
#include "live/os/disk.hpp"
#include "live/os/file_lock.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "recorder/intake.hpp"
#include "recorder/nunit/dump_reader.hpp"
#include "schemas/vstest.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view dump_folder = "Dump";
constexpr std::string_view seed_file = "nunit_random_seed.tmp";

/// As the adapter writes it between single quotes.
std::string in_attribute(const fs::path& path) { return with_entities(path.string(), "&<>'"); }

/// Passes everything on, and begins each session with some facts.
class WithFacts final : public EventSink {
public:
    WithFacts(std::span<const Fact> facts, EventSink& sink) : facts_(facts), sink_(&sink) {}

    SourceId add_source(const Source& source) override { return sink_->add_source(source); }
    RunId add_run(const Run& run) override { return sink_->add_run(run); }
    void append(const Event& event) override { sink_->append(event); }

    SessionId add_session(const Session& session) override {
        const SessionId id = sink_->add_session(session);
        for (const Fact& fact : facts_) sink_->append({{.session = id}, fact});
        return id;
    }

private:
    std::span<const Fact> facts_;
    EventSink* sink_;
};

}  // namespace

Dump::Dump(const fs::path& assembly, Kind kind, DumpText text)
    : assembly_(assembly), kind_(kind), text_(std::move(text)) {
    const Packages packages = packages_of(assembly);
    for (const std::string_view name : {vstest::adapter_package, vstest::framework_package}) {
        if (const auto found = packages.find(name); found != packages.end()) {
            facts_.push_back({std::string(vstest::package_group), found->first, found->second});
        }
    }
}

Dump Dump::captured(const fs::path& assembly, DumpText text) {
    Dump dump(assembly, Kind::execution, std::move(text));
    dump.captured_ = true;
    return dump;
}

fs::path Dump::file_of(const fs::path& assembly, Kind kind) {
    return assembly.parent_path() / dump_folder /
           fmt::format("{}_{}.dump", static_cast<char>(kind), assembly.filename().string());
}

std::optional<Dump> Dump::of(const fs::path& assembly, Kind kind) {
    const fs::path file = file_of(assembly, kind);
    if (!fs::exists(file)) return std::nullopt;
    return Dump(assembly, kind, DumpText::of(file));
}

std::optional<Dump> Dump::borrowed(const fs::path& assembly, const fs::path& state,
                                   const std::function<void()>& discover) {
    const FileLock turn(state / fmt::format("{}.lock", assembly.filename().string()));
    const fs::path file = file_of(assembly, Kind::discovery);
    const bool had_folder = fs::exists(file.parent_path());
    const std::optional<Dump> earlier = of(assembly, Kind::discovery);
    const auto put_back = [&] {
        std::error_code ignored;
        earlier ? earlier->text_.write_to(file) : static_cast<void>(fs::remove(file, ignored));
        if (!had_folder) fs::remove(file.parent_path(), ignored);
    };
    fs::remove(file);
    try {
        discover();
    } catch (...) {
        put_back();
        throw;
    }
    std::optional<Dump> dump = of(assembly, Kind::discovery);
    put_back();
    return dump;
}

void Dump::clear(const fs::path& assembly) {
    os::remove_all(assembly.parent_path() / dump_folder);
    fs::remove(assembly.parent_path() / seed_file);
}

void Dump::move_to(const fs::path& folder) {
    text_.replace(in_attribute(assembly_.parent_path()), in_attribute(folder));
    assembly_ = folder / assembly_.filename();
}

bool Dump::has_tests() const { return text_.contains("<test-case "); }

void Dump::read_into(EventSink& sink) const {
    WithFacts with_facts(facts_, sink);
    DumpText::Stream bytes(text_);
    const std::string name = captured_ ? file_of(assembly_, kind_).generic_string()
                                       : fmt::format("{} ({})", assembly_.generic_string(),
                                                     kind_ == Kind::discovery ? "discovery" : "run");
    Intake({nunit::dump_format()}, with_facts).read(name, bytes);
}

std::optional<std::string> saved_seed(const fs::path& assembly) {
    const fs::path file = assembly.parent_path() / seed_file;
    if (!fs::is_regular_file(file)) return std::nullopt;
    std::string seed(trim(contents_of(file)));
    if (!parse_integer(seed)) return std::nullopt;
    return seed;
}

}  // namespace testtape::dotnet
