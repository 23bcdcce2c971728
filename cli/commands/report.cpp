#include <fmt/format.h>

#include "analyzers/graph/render.hpp"
#include "analyzers/page/page.hpp"
#include "cli/bundle.hpp"
#include "cli/commands/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/page/bundle.hpp"
#include "cli/providers.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"
#include "live/origin/git.hpp"
#include "live/os/file_writing.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

class WritePage final : public Command {
public:
    void declare(Arguments& arguments) override {
        inputs_.declare(arguments);
        arguments.required("-o,--output", output_, "The page to write: .html");
        arguments.repeated("--against", earlier_,
                           "An input of an earlier run, to compare with; may be repeated");
    }

    Exit run() override {
        inputs_.protect(output_);
        for (const std::string& input : earlier_) require_apart(output_, input);
        // This also keeps a slip of the hand from replacing a tape.
        const std::string extension = std::filesystem::path(output_).extension().string();
        if (!equal_ignoring_case(extension, ".html") && !equal_ignoring_case(extension, ".htm"))
            throw Error(fmt::format("{}: end the name in .html", output_));
        Analysis analysis(analyzers(), Details::all);
        const Report report = inputs_.report(analysis);
        const Report earlier = earlier_.empty() ? Report() : readers().report_on(earlier_);
        use_bundled_fonts();
        const page::Contents contents{.report = &report,
                                      .earlier = earlier_.empty() ? nullptr : &earlier,
                                      .checkout = failure::Checkout::here(),
                                      .between_commits = origin::between_commits,
                                      .draw = [](const std::string& dot) { return render(dot, "svg"); }};
        write_through_draft(output_,
                            [&](const Write& write) { page::write_html(contents, page_bundle(), write); });
        tell(fmt::format("wrote {}: {}", output_, counted(report.runs.size(), "run")));
        return Exit::done;
    }

private:
    Inputs inputs_;
    std::vector<std::string> earlier_;
    std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_report() { return std::make_unique<WritePage>(); }

}  // namespace testtape::cli
