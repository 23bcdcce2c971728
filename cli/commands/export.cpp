#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analyzers/export/writers.hpp"
#include "cli/commands/commands.hpp"
#include "cli/github_job.hpp"
#include "cli/inputs.hpp"
#include "cli/providers.hpp"
#include "engine/support/text.hpp"
#include "live/os/file_writing.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

struct ExportFormat {
    std::string_view name;
    void (*write)(const exports::Results&, const Write&);
};

constexpr auto export_formats = std::to_array<ExportFormat>({
    {"trx", exports::write_trx},
    {"junit", [](const exports::Results& all, const Write& write) { exports::write_junit(all, write, {}); }},
    {"ctrf", exports::write_ctrf},
    {"otlp", exports::write_otlp},
    {"perfetto", exports::write_perfetto},
    {"github", write_for_github},
});

class Export final : public Command {
public:
    void declare(Arguments& arguments) override {
        inputs_.declare(arguments);
        std::vector<std::string> names(export_formats.size());
        std::ranges::transform(export_formats, names.begin(), &ExportFormat::name);
        arguments.some_of("--format", format_, names, "The format to write; it must be given");
        arguments.option("-o,--output", output_, "The file to write, in place of standard output");
    }

    Exit run() override {
        if (format_.size() != 1) throw Error("name one --format: trx, junit, ctrf, otlp, perfetto or github");
        const ExportFormat& format = *std::ranges::find(export_formats, format_.front(), &ExportFormat::name);
        if (output_ == "-") output_.clear();
        if (equal_ignoring_case(std::filesystem::path(output_).extension().string(), ".tape"))
            throw Error(fmt::format("{}: an export is no tape. Name another file", output_));

        Analysis analysis(analyzers(), Details::all);
        const Report report = inputs_.report(analysis);
        const exports::Results results = exports::results_of(report);
        if (results.suites.empty()) throw Error("there are no results to export: the inputs only list tests");
        tell_gaps(results);

        if (output_.empty()) {
            print_in_blocks(format, results);
            return Exit::done;
        }
        protect_inputs(analysis);
        write_through_draft(output_, [&](const Write& write) { format.write(results, write); });
        tell(fmt::format("wrote {}: {} of {}", output_, counted(results.tally.tests, "test"),
                         counted(results.suites.size(), "run")));
        return Exit::done;
    }

private:
    static void tell_gaps(const exports::Results& results) {
        for (const exports::Suite& suite : results.suites) {
            if (suite.unnamed() == 0) continue;
            tell(fmt::format("{}: left out {} that the evidence counts and does not name. Add a result file",
                             suite.name(), counted(suite.unnamed(), "result")));
        }
    }

    static void print_in_blocks(const ExportFormat& format, const exports::Results& results) {
        constexpr std::size_t block_size = 65536;
        std::string block;
        format.write(results, [&](std::string_view piece) {
            if (block.append(piece).size() < block_size) return;
            print(block);
            block.clear();
        });
        print(block);
    }

    /// A result file that was found in a folder is an input too, and has the name that an export would have.
    void protect_inputs(const Catalog& read) const {
        inputs_.protect(output_);
        std::vector<std::string> files;
        for (const Source& source : read.sources()) {
            if (source.batch == 0) files.push_back(source.name);
        }
        Inputs found;
        found.set(std::move(files));
        found.protect(output_);
    }

    Inputs inputs_;
    std::vector<std::string> format_;
    std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_export() { return std::make_unique<Export>(); }

}  // namespace testtape::cli
