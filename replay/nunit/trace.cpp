#include "replay/nunit/trace.hpp"

#include "engine/support/text.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

/// `Dump/E_Shop.Tests.dll.dump` gives `Shop.Tests.dll`.
std::string_view assembly_in_name(std::string_view source) {
    const std::string_view name = file_name(source);
    const auto end = name.rfind(".dump");
    if (end == std::string_view::npos || !(name.starts_with("E_") || name.starts_with("D_"))) return {};
    return name.substr(2, end - 2);
}

}  // namespace

Span Notes::step(std::string_view name) const {
    const auto found = steps.find(name);
    return found != steps.end() ? found->second : Span{};
}

const Stated* Call::shape(std::string_view name) const { return facts.find(group::shape, name); }

const Stated* Trace::filter(std::string_view stage) const {
    const Stated* own = filters.find(stage);
    return own != nullptr ? own : call->filters.find(stage);
}

std::string_view Trace::path() const {
    // From 6.2, the entries that begin Explore and the run repeat the path of a call's first assembly.
    for (const auto place : {role::assembly, role::tree, role::package, role::explore, role::execution}) {
        if (const Stated* subject = subjects.find(place)) return subject->text;
    }
    return tree.empty() ? assembly_in_name(call->source.name) : tree.assembly()->full_name;
}

bool Trace::is_prediction() const { return call->source.kind == prediction_kind; }

bool Trace::is_listing() const {
    const bool tree_alone = call->facts.find(group::call, "RunningBy") == nullptr &&
                            !step(step::explore).begin && filters.empty() && started.empty() &&
                            finished.empty() && closing == 0;
    // With no tree, only its closing tag tells a discovery that threw from any dump that is cut after its
    // header.
    return tree_alone && call->shape(shape::header) != nullptr &&
           (subjects.find(role::tree) != nullptr || !tree.empty() || call->shape(shape::closed) != nullptr);
}

}  // namespace testtape::nunit
