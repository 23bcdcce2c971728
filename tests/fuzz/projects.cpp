#include "analyzers/dotnet/doctor/translation.hpp"
#include "analyzers/nunit/regress/case_file.hpp"
#include "engine/support/slices.hpp"
#include "live/dotnet/run/marks.hpp"
#include "live/os/temporary_folder.hpp"
#include "live/run/config.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "recorder/dotnet/cobertura.hpp"
#include "recorder/dotnet/declared.hpp"
#include "recorder/dotnet/restore/assets.hpp"
#include "recorder/python/settings.hpp"
#include "recorder/vstest/run_settings.hpp"
#include "tests/fuzz/support.hpp"
#include "tests/fuzz/targets.hpp"

namespace testtape::fuzz {
namespace {

void read_workflow(std::string_view text, TemporaryFolder& folder) {
    const std::vector<run::Task> tasks = read_config(folder.write("testtape.toml", text)).tasks();
    if (!tasks.empty()) run::closure_of(tasks, std::vector{tasks.back().name});
}

/// A word on each line.
void translate_command(std::string_view text) {
    const doctor::Request request = doctor::Request::parse(lines_of(text));
    for (const doctor::Mode mode : {doctor::Mode::vstest, doctor::Mode::bridge, doctor::Mode::platform}) {
        for (const unsigned dialect :
             {doctor::dialect::mstest, doctor::dialect::xunit3, doctor::dialect::tunit})
            static_cast<void>(doctor::translate(request, mode, dialect).request.text());
    }
}

/// The first line is the path of a setting.
void change_settings(std::string_view text, TemporaryFolder& folder) {
    const std::string_view path = take_until(text, '\n');
    vstest::RunSettings settings(folder.write("test.runsettings", text));
    settings.set(path, settings.get(path).value_or("true"));
    settings.apply(settings.values_in("NUnit"));
    static_cast<void>(settings.xml());
}

void read_coverage(std::string_view text) {
    dotnet::LineCoverage coverage;
    coverage.add(text);
    static_cast<void>(coverage.table());
}

void read_assembly(const std::filesystem::path& file) {
    use_recording([&](Catalog& sink) { dotnet::state_declared(file, file, sink); }, 0);
    static_cast<void>(dotnet::AssemblyMarks(file).remarks());
}

}  // namespace

void take_project_file(std::string_view input) {
    const std::size_t kind = take_choice(input, 9);
    TemporaryFolder folder;
    allowing_refusal([&] {
        switch (kind) {
            case 0: return read_workflow(input, folder);
            case 1: nunit::read_case(folder.write("case.toml", input)); return;
            case 2: python::settings_in(folder.write("pyproject.toml", input).parent_path()); return;
            case 3: return change_settings(input, folder);
            case 4:
                dotnet::packages_of(folder.write("Tests.deps.json", input).replace_filename("Tests.dll"));
                return;
            case 6: dotnet::read_assets(folder.write("project.assets.json", input), "net10.0"); return;
            case 7: return translate_command(input);
            case 8: return read_coverage(input);
            default: return read_assembly(folder.write("Tests.dll", input));
        }
    });
}

}  // namespace testtape::fuzz
