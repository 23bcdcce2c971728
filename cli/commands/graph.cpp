#include <fmt/format.h>

#include <filesystem>

#include "analyzers/graph/flow_graph.hpp"
#include "analyzers/graph/render.hpp"
#include "cli/bundle.hpp"
#include "cli/commands/commands.hpp"
#include "cli/inputs.hpp"
#include "engine/support/text.hpp"
#include "live/os/file_writing.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

/// More would be too wide for a PNG, and for a reader.
constexpr std::size_t most_runs = 20;

std::string format_of(const std::filesystem::path& output) {
    for (const std::string_view format : {"svg", "png", "pdf", "dot"}) {
        if (equal_ignoring_case(output.extension().string(), fmt::format(".{}", format)))
            return std::string(format);
    }
    throw Error(
        fmt::format("{}: end the name in .svg, .png, .pdf or .dot, to choose the format", output.string()));
}

class Graph final : public Command {
public:
    void declare(Arguments& arguments) override {
        inputs_.declare(arguments);
        arguments.required("-o,--output", output_, "The picture to write: .svg, .png, .pdf or .dot");
    }

    Exit run() override {
        const std::string format = format_of(output_);
        inputs_.protect(output_);
        const Report report = inputs_.report();
        if (report.runs.size() > most_runs) {
            throw Error(
                fmt::format("the inputs hold {} runs, and one graph shows at most {}. Name fewer dumps",
                            report.runs.size(), most_runs));
        }
        const std::string dot = as_dot(report);
        use_bundled_fonts();
        write_atomically(output_, format == "dot" ? dot : render(dot, format));
        tell(fmt::format("wrote {}: {}", output_, counted(report.runs.size(), "run")));
        return Exit::done;
    }

private:
    Inputs inputs_;
    std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_graph() { return std::make_unique<Graph>(); }

}  // namespace testtape::cli
