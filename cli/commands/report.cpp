#include <fmt/format.h>

#include "analyzers/page/page.hpp"
#include "cli/bundle.hpp"
#include "cli/commands/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/providers.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"
#include "live/os/file_writing.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

class WritePage final : public Command {
public:
    void declare(Arguments& arguments) override {
        inputs_.declare(arguments);
        arguments.required("-o,--output", output_, "The page to write: .html");
    }

    Exit run() override {
        inputs_.protect(output_);
        // This also keeps a slip of the hand from replacing a tape.
        const std::string extension = std::filesystem::path(output_).extension().string();
        if (!equal_ignoring_case(extension, ".html") && !equal_ignoring_case(extension, ".htm"))
            throw Error(fmt::format("{}: end the name in .html", output_));
        Analysis analysis(analyzers(), Details::all);
        const Report report = inputs_.report(analysis);
        use_bundled_fonts();
        write_through_draft(output_, [&](const Write& write) { page::write_html(report, write); });
        tell(fmt::format("wrote {}: {}", output_, counted(report.runs.size(), "run")));
        return Exit::done;
    }

private:
    Inputs inputs_;
    std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_report() { return std::make_unique<WritePage>(); }

}  // namespace testtape::cli
