#include <array>

#include "analyzers/nunit/analyzer.hpp"
#include "analyzers/nunit/filter_study.hpp"
#include "analyzers/reports/answers.hpp"
#include "recorder/intake.hpp"
#include "recorder/nunit/dump_reader.hpp"
#include "replay/nunit/model/prediction.hpp"
#include "tests/fuzz/support.hpp"
#include "tests/fuzz/targets.hpp"

namespace testtape::fuzz {
namespace {

const nunit::Tree& greenhouse() {
    static const nunit::Dumps dumps = [] {
        Analysis analysis({});
        Intake({nunit::dump_format()}, analysis).read("corpora/runs/6.3.1/A");
        return nunit::Dumps(analysis.store());
    }();
    return dumps.all.front().tree;
}

}  // namespace

void take_filter(std::string_view input) {
    constexpr std::array<nunit::Version, 4> frameworks{{{3, 12}, {3, 13, 2}, {4, 1}, {4, 6}}};
    const nunit::Tree& tree = greenhouse();
    const std::size_t language = take_choice(input, 4);
    nunit::Request request{.adapter = &nunit::releases()[take_choice(input, nunit::releases().size())]};
    const std::size_t versions = take_choice(input, frameworks.size() * 4);
    request.framework = {frameworks.at(versions / 4)};
    request.testing_platform = versions % 2 == 1 && request.adapter->has(nunit::Trait::testing_platform);
    if (versions % 4 >= 2)
        request.dialect = {.rejects_escaped_empty_brackets = false, .none_matches_missing = true};
    const std::string text(input);
    if (text.empty()) return;
    allowing_refusal([&] {
        switch (language) {
            case 0:
                as_text(nunit::explain_filter(text, request, &tree));
                request.filter = text;
                break;
            case 1:
                as_text(nunit::explain_where(text, request, &tree));
                request = nunit::Changes{.values = {{std::string(nunit::setting::where), text}}}.applied_to(
                    request);
                break;
            case 2: request.initial_xml = text; break;
            default: nunit::filter_for({text}, request); return;
        }
        nunit::predict(tree, request);
    });
}

}  // namespace testtape::fuzz
