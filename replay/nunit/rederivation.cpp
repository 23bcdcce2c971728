#include "replay/nunit/rederivation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/support/text.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

/// No setting, but varied like one.
constexpr std::string_view numbers = "the type of a property";

constexpr std::size_t most_changes = 3;

/// A search that finds nothing stops after it has put this many nodes through the model.
constexpr std::size_t node_budget = 3'000'000;

/// The first value is the default. An empty one removes the setting.
struct Dimension {
    std::string_view path;
    std::vector<std::string> values;
};

std::vector<Dimension> dimensions_of(const AdapterRun& run, const Tree& tree) {
    std::set<std::size_t> limits = {0, run.dump->record->requested.size(),
                                    std::max(tree.cases(), run.dump->record->requested.size())};
    if (const auto& picks = run.filters.converted) limits.insert(picks->names.size());
    Dimension limit{setting::select_limit, {std::to_string(default_select_limit)}};
    for (const std::size_t value : limits) limit.values.push_back(std::to_string(value));
    return {std::move(limit),
            {setting::explicit_mode, {"Strict", "Relaxed", "None"}},
            {setting::discovery_method, {"Current", "Legacy"}},
            {setting::use_nunit_filter, {"true", "false"}},
            {setting::design_mode, {"false", "true"}},
            {setting::parent_names, {"false", "true"}},
            {setting::skip_when_empty, {"false", "true"}},
            {setting::prefilter, {"false", "true"}},
            {setting::display_name, {"Name", "FullName", "FullNameSep"}},
            {setting::where, {""}},
            {setting::filter_string, {""}},
            {numbers, {"", "number"}}};
}

Request with(Request request, std::string_view path, std::string_view value) {
    if (path == numbers) {
        request.numbers = value.empty() ? Numbers::are_text : Numbers::are_numbers;
    } else {
        request.settings.values.set(path, value);
    }
    return request;
}

bool is_current(const Request& request, const Dimension& dimension, std::string_view value) {
    const Stated* stated = request.settings.values.find(dimension.path);
    return equal_ignoring_case(value, stated != nullptr ? stated->text : dimension.values.front());
}

bool is_unpredictable(const Prediction& prediction) {
    return prediction.stop && prediction.stop->kind == stop::unpredictable;
}

/// One release for each behaviour in the range, newest first.
std::vector<const Release*> adapters_in(const VersionRange& range) {
    std::vector<const Release*> adapters;
    for (const Release& release : releases()) {
        if (release.version < range.oldest || release.version > range.newest) continue;
        if (!adapters.empty() && adapters.back()->traits == release.traits) adapters.pop_back();
        adapters.push_back(&release);
    }
    std::ranges::reverse(adapters);
    return adapters;
}

class Search {
public:
    Search(const AdapterRun& run, const KnownTree& known)
        : run_(&run),
          dimensions_(dimensions_of(run, *known.tree)),
          adapters_(adapters_in(run.adapter)),
          best_{.known = known} {}

    Derivation find() && {
        const Request given = request_of(*run_);
        // The platform sets DesignMode, so either value is as good as given.
        const Request other = with(given, setting::design_mode, given.design_mode() ? "false" : "true");
        for (std::size_t changes = 0; changes <= most_changes; ++changes) {
            if (vary(given, 0, changes) || vary(other, 0, changes)) break;
            if (changes == 0) as_given_ = best_.divergence;
        }
        std::erase_if(best_.assumed, [](const Field& field) { return field.name == numbers; });
        if (!best_.divergence && !best_.assumed.empty() && run_->settings != nullptr)
            best_.divergence_as_given = as_given_;
        return std::move(best_);
    }

private:
    /// Tries each way to change `changes` of the dimensions from `first` on. True when the search is over.
    bool vary(const Request& request, std::size_t first, std::size_t changes) {
        if (changes == 0)
            return std::ranges::any_of(adapters_,
                                       [&](const Release* adapter) { return attempt(request, adapter); });
        for (std::size_t i = first; i < dimensions_.size(); ++i) {
            const Dimension& dimension = dimensions_[i];
            for (const std::string& value : dimension.values) {
                if (dimension.path == setting::design_mode || is_current(request, dimension, value)) continue;
                changed_.push_back({std::string(dimension.path), value});
                if (vary(with(request, dimension.path, value), i + 1, changes - 1)) return true;
                changed_.pop_back();
            }
        }
        return false;
    }

    bool attempt(Request request, const Release* adapter) {
        request.adapter = adapter;
        Prediction prediction = predict(best_.tree(), request, best_.extent());
        const bool first = attempts_++ == 0;
        if (is_unpredictable(prediction) && !first) return false;
        auto divergence = is_unpredictable(prediction)
                              ? std::nullopt
                              : first_divergence(*run_, best_.tree(), best_.extent(), prediction);
        const bool fits = !divergence;
        if (first || fits || divergence->stage > best_.divergence->stage) {
            best_ = {best_.known,           std::move(request), std::move(prediction),
                     std::move(divergence), std::nullopt,       changed_};
        }
        // An attempt compares each result, and a run may have many that its tree lacks.
        const std::size_t cost = std::max(best_.tree().nodes().size(),
                                          best_.extent() == Extent::assembly ? run_->tests.size() : 0);
        return fits || (attempts_ > 4 * dimensions_.size() && attempts_ * cost > node_budget);
    }

    const AdapterRun* run_;
    std::vector<Dimension> dimensions_;
    std::vector<const Release*> adapters_;
    std::vector<Field> changed_;
    std::size_t attempts_ = 0;
    std::optional<Divergence> as_given_;
    Derivation best_;
};

bool fits(const AdapterRun& run, const Derivation& derivation, const Request& request) {
    const Prediction prediction = predict(derivation.tree(), request, derivation.extent());
    return !is_unpredictable(prediction) &&
           !first_divergence(run, derivation.tree(), derivation.extent(), prediction);
}

}  // namespace

std::string LimitRange::text() const {
    if (!high) return low == 0 ? "" : fmt::format("{} or more", grouped(low));
    if (low == *high) return grouped(low);
    return low == 0 ? fmt::format("{} or less", grouped(*high))
                    : fmt::format("{} to {}", grouped(low), grouped(*high));
}

LimitRange limits_that_fit(const AdapterRun& run, const Derivation& derivation) {
    const auto limit_fits = [&](std::size_t limit) {
        return fits(run, derivation, with(derivation.request, setting::select_limit, std::to_string(limit)));
    };
    const auto edge = [&](std::size_t inside, std::size_t outside) {
        while (std::max(inside, outside) - std::min(inside, outside) > 1) {
            const std::size_t middle = (inside + outside) / 2;
            (limit_fits(middle) ? inside : outside) = middle;
        }
        return inside;
    };
    const std::size_t most = std::max(derivation.tree().cases(), run.dump->record->requested.size());
    const std::size_t fitting = std::min(derivation.request.settings.select_limit().value_or(0), most);
    return {limit_fits(0) ? 0 : edge(fitting, 0),
            limit_fits(most) ? std::nullopt : std::optional(edge(fitting, most))};
}

bool Derivation::holds() const { return !divergence && !is_unpredictable(prediction); }

std::optional<Derivation> rederive(const AdapterRun& run) {
    if (!obstacle_to_replay(run).empty()) return std::nullopt;
    return Search(run, known_tree(run)).find();
}

std::vector<Field> values_that_fit(const AdapterRun& run, const Derivation& derivation) {
    VersionRange adapters = run.adapter;
    std::swap(adapters.oldest, adapters.newest);
    for (Request request = derivation.request; const Release& release : releases()) {
        request.adapter = &release;
        if (release.version < run.adapter.oldest || release.version > run.adapter.newest ||
            !fits(run, derivation, request))
            continue;
        adapters.oldest = std::min(adapters.oldest, release.version);
        adapters.newest = std::max(adapters.newest, release.version);
    }
    std::vector<Field> all = {{"adapter", adapters.text().value_or("any")}};
    for (const Dimension& dimension : dimensions_of(run, derivation.tree())) {
        const auto& [path, values] = dimension;
        if (path == numbers || path == setting::where || path == setting::filter_string) continue;
        const auto fits_with = [&](const auto& value) {
            return fits(run, derivation, with(derivation.request, dimension.path, value));
        };
        std::vector<std::string> fitting;
        if (path == setting::select_limit) {
            fitting = {limits_that_fit(run, derivation).text()};
        } else {
            std::ranges::copy_if(values, std::back_inserter(fitting), fits_with);
        }
        const std::string text = fmt::to_string(fmt::join(fitting, " or "));
        if (fitting.size() < values.size() && !text.empty()) all.push_back({std::string(path), text});
    }
    return all;
}

}  // namespace testtape::nunit
