#include "cli/inputs.hpp"

#include "cli/outputs.hpp"
#include "cli/providers.hpp"
#include "live/dotnet/drivers/provider.hpp"
#include "live/dotnet/run/test_options.hpp"
#include "live/history/latest.hpp"
#include "live/os/disk.hpp"
#include "live/python/run_provider.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

constexpr const char* input_help =
    "Tapes, dumps, console text, logs, result files, runsettings, folders, or zip, gz and zst archives; - is "
    "standard input";

}  // namespace

void Inputs::declare(Arguments& arguments) {
    may_be_latest_ = true;
    arguments.several("INPUT", paths_, std::string(input_help) + ". Without any, the latest tape");
    arguments.option("--state", state_, "Take the latest tape from this folder, as given to run");
}

void Inputs::declare_required(Arguments& arguments) { arguments.required("INPUT", paths_, input_help); }

const std::vector<std::string>& Inputs::paths() const {
    if (paths_.empty() && may_be_latest_) {
        paths_ = latest_tapes(1, state_);
        tell("reading the latest tape, " + paths_.front());
    }
    return paths_;
}

void Inputs::declare_target_options(Arguments& arguments) {
    auto& options = discovery_.emplace();
    options.warning = tell;
    options.with_declared = true;
    if (tells_to_terminal()) options.progress = tell;
    dotnet::declare_build(arguments, options);
    python_ = std::make_shared<PythonProvider>();
    python_->declare_for_discovery(arguments);
}

void Inputs::use_for_discovery(const std::string& settings_file, const std::vector<Field>& settings) {
    discovery_->settings_file = settings_file;
    discovery_->settings = settings;
}

Reading Inputs::reading() const {
    const auto discover = [this](const std::string& path, Catalog& sink) {
        std::error_code ignored;
        if (discovery_ && dotnet::is_target(path) && !std::filesystem::is_directory(path, ignored)) {
            dotnet::discover(path, *discovery_, sink);
            return true;
        }
        if (!python_ || !python_->takes(path) || make_dotnet_provider()->takes(path)) return false;
        python_->discover({&path, 1}, std::nullopt, sink);
        return true;
    };
    std::vector<std::string> files;
    for (const std::string& word : paths()) std::ranges::move(os::expanded(word), std::back_inserter(files));
    return {files, tell, discover};
}

std::size_t Inputs::read_into(Catalog& sink, const std::filesystem::path& output) const {
    return reading().into(sink, output);
}

Report Inputs::report(Analysis& analysis) const { return reading().report(analysis); }

Report Inputs::report() const {
    Analysis analysis(analyzers());
    return report(analysis);
}

void Inputs::protect(const std::filesystem::path& output) const {
    if (output == "-") throw Error("the output must be a file: - stands only for standard input");
    for (const std::string& path : paths()) require_apart(output, path);
}

}  // namespace testtape::cli
