#include <fmt/format.h>

#include <filesystem>

#include "cli/commands/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "engine/support/text.hpp"
#include "engine/tape/tape_writer.hpp"
#include "live/os/file_writing.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

class Import final : public Command {
public:
    void declare(Arguments& arguments) override {
        inputs_.declare_required(arguments);
        arguments.required("-o,--output", output_, "The tape to write, such as run.tape");
        arguments.flag("--force", force_, "Replace the file if it exists");
    }

    Exit run() override {
        inputs_.protect(output_);
        if (!force_) require_new(output_);
        tape::TapeWriter tape;
        if (const std::size_t unknown = inputs_.read_into(tape, output_); unknown > 0) {
            throw Error(fmt::format("{} from a newer testtape would be lost. Upgrade testtape",
                                    counted(unknown, "event")));
        }
        const std::string bytes = tape.close();
        write_privately(output_, bytes);
        tell(fmt::format("wrote {}: {} from {}, {}", output_, counted(tape.events(), "event"),
                         counted(tape.sources().size(), "file"), counted(bytes.size(), "byte")));
        return Exit::done;
    }

private:
    Inputs inputs_;
    std::string output_;
    bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_import() { return std::make_unique<Import>(); }

}  // namespace testtape::cli
