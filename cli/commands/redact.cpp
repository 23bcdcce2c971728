#include <fmt/format.h>

#include <filesystem>

#include "analyzers/redaction/redaction.hpp"
#include "cli/commands/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/redacting.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "live/os/file_writing.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

class Redact final : public Command {
public:
    void declare(Arguments& arguments) override {
        inputs_.declare(arguments);
        arguments.required("-o,--output", output_, "The tape to write, such as public.tape");
        arguments.flag("--keep-names", keep_names_,
                       "Keep the names of assemblies, tests and categories, and any secret in them");
        arguments.flag("--names", names_, "Replace those names, in the filters too. This is the default");
        arguments.flag("--force", force_, "Replace the file if it exists");
    }

    Exit run() override {
        if (names_ && keep_names_) throw Error("give --names or --keep-names, and not both");
        inputs_.protect(output_);
        if (!force_) require_new(output_);
        redaction::Original original;
        if (const std::size_t unknown = inputs_.read_into(original, output_); unknown > 0)
            tell(fmt::format("left out {} from a newer testtape", counted(unknown, "event")));

        const auto [bytes, summary, events, sources] = redacted(original, keep_names_);
        write_privately(output_, bytes);
        print(summary);
        tell(fmt::format("wrote {}: {} from {}, {}", output_, counted(events, "event"),
                         counted(sources, "file"), counted(bytes.size(), "byte")));
        return Exit::done;
    }

private:
    Inputs inputs_;
    std::string output_;
    bool names_ = false;
    bool keep_names_ = false;
    bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_redact() { return std::make_unique<Redact>(); }

}  // namespace testtape::cli
