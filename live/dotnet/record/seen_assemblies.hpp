#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/catalog.hpp"

namespace testtape::dotnet {

/// What a log or a dump shows of how an assembly was run.
struct SeenAssembly {
    std::filesystem::path path;
    SourceId source = 0;
    bool by_application = false;  ///< Of Microsoft.Testing.Platform.
    bool began = false;           ///< The platform came to its request,
    bool only_listed = false;     ///< which was for a discovery.
    bool ended = false;           ///< Its end is shown.
    bool has_tests = false;       ///< One started, has a result, or was listed.
    bool has_tree = false;        ///< The source is a dump with the tests that NUnit found.
    bool is_narrowed =
        false;  ///< The request has a filter or names its tests, or a setting chooses among them.
    std::ptrdiff_t running = 0;  ///< Starts of tests, less results.
    std::string arguments;       ///< Of the application.
    std::string settings;        ///< The XML that VSTest gave to its host, less the environment variables.
    std::string seed;            ///< NUnit's.

    /// The value of an option of the application.
    [[nodiscard]] std::optional<std::string> option(std::string_view name) const;
};

/// Passes a whole recording on, and notes its assemblies.
class SeenAssemblies final : public Catalog {
public:
    explicit SeenAssemblies(EventSink& sink) : sink_(&sink) {}

    SourceId add_source(const Source& source) override;
    SessionId add_session(const Session& session) override;
    RunId add_run(const Run& run) override;
    void append(const Event& event) override;

    /// One for each run of each source, in order.
    [[nodiscard]] std::vector<SeenAssembly> all() const;

    /// The paths that have been stated since the last call.
    std::vector<std::filesystem::path> take_new();

private:
    EventSink* sink_;
    std::map<RunId, SeenAssembly> runs_;
    std::vector<std::filesystem::path> new_;
};

}  // namespace testtape::dotnet
