#include "replay/reqnroll/mapping.hpp"

#include <algorithm>
#include <numeric>

namespace testtape::reqnroll {
namespace {

/// For each example, its row.
using Pairs = std::vector<std::optional<std::size_t>>;

/// An edit moves lines, so they only decide between equal titles, which C# allows as overloads.
const Method* method_for(const Scenario& scenario, const Generated& generated) {
    const auto titled = generated.by_title.find(scenario.title);
    if (titled == generated.by_title.end()) return nullptr;
    const auto fit = [&](std::size_t index) {
        const Method& method = generated.methods[index];
        return std::pair(method.line == scenario.line, method.has_parameters == scenario.outline);
    };
    return &generated.methods[std::ranges::max(titled->second, {}, fit)];
}

/// The rows that the generator wrote, if their number shows which. xUnit and MSTest omit ignored ones.
std::optional<std::vector<std::size_t>> rows_by_count(const Scenario& scenario, std::size_t examples) {
    std::vector<std::size_t> rows(scenario.rows.size());
    std::iota(rows.begin(), rows.end(), 0);
    if (rows.size() != examples)
        std::erase_if(rows, [&](std::size_t row) { return scenario.rows[row].ignored; });
    return rows.size() == examples ? std::optional(std::move(rows)) : std::nullopt;
}

/// By their cells, so that rows may have moved. If the counts agree, an edited row takes the example that is
/// left in its position.
Pairs pair_up(const Scenario& scenario, const std::vector<Example>& examples) {
    const auto by_count = rows_by_count(scenario, examples.size());
    const bool with_ignored = !by_count || by_count->size() == scenario.rows.size();
    TextMap<std::vector<std::size_t>> waiting;
    for (std::size_t row = scenario.rows.size(); row-- > 0;) {
        if (with_ignored || !scenario.rows[row].ignored)
            waiting[key_of_cells(scenario.rows[row].cells)].push_back(row);
    }
    Pairs pairs(examples.size());
    std::vector<bool> taken(scenario.rows.size());
    for (std::size_t i = 0; i < examples.size(); ++i) {
        const auto equal = waiting.find(key_of_cells(examples[i].cells));
        if (equal == waiting.end() || equal->second.empty()) continue;
        pairs[i] = equal->second.back();
        taken[equal->second.back()] = true;
        equal->second.pop_back();
    }
    for (std::size_t i = 0; by_count && i < examples.size(); ++i) {
        if (!pairs[i] && !taken[(*by_count)[i]]) pairs[i] = (*by_count)[i];
    }
    return pairs;
}

std::vector<Target> resolve(const Scenario& scenario, const Method& method) {
    const Target whole{method.name, method.has_parameters};
    if (method.examples.empty()) return {whole};
    const Pairs pairs = pair_up(scenario, method.examples);
    const bool by_attributes = method.examples.front().method.empty();
    if (by_attributes && std::ranges::count(pairs, std::optional<std::size_t>()) > 0) return {whole};
    std::vector<Target> targets;
    targets.reserve(pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        targets.push_back(by_attributes ? Target{method.name, true, pairs[i], i}
                                        : Target{method.examples[i].method, false, pairs[i]});
    }
    std::ranges::stable_sort(targets, {}, &Target::row);
    return targets;
}

}  // namespace

Mapping::Mapping(std::string_view feature_text, std::shared_ptr<const Generated> generated)
    : generated_(std::move(generated)),
      feature_(generated_ ? read_feature(feature_text, generated_->hints) : read_feature(feature_text, {})) {}

const std::vector<Target>& Mapping::targets_of(std::size_t scenario) const {
    const auto [entry, is_new] = resolved_.try_emplace(scenario);
    if (is_new && generated_) {
        const Scenario& written = feature_.scenarios[scenario];
        if (const Method* method = method_for(written, *generated_))
            entry->second = resolve(written, *method);
    }
    return entry->second;
}

std::span<const Target> Mapping::targets_of(std::size_t scenario, const Row& row) const {
    const std::vector<Target>& all = targets_of(scenario);
    const std::optional index(static_cast<std::size_t>(&row - feature_.scenarios[scenario].rows.data()));
    const auto own = std::ranges::equal_range(all, index, {}, &Target::row);
    const bool is_whole = all.size() == 1 && all[0].parameterized && !all[0].row;
    return is_whole && !row.ignored ? std::span(all) : std::span<const Target>(own.begin(), own.end());
}

std::span<const Target> Mapping::targets_in(std::size_t scenario, std::uint32_t first,
                                            std::uint32_t last) const {
    const Row* row = first == last ? feature_.scenarios[scenario].row_at(first) : nullptr;
    return row != nullptr ? targets_of(scenario, *row) : targets_of(scenario);
}

std::string Mapping::name_of(const Target& target) const { return generated_->type + '.' + target.method; }

std::string key_of_cells(std::span<const std::string> cells) {
    std::string key;
    for (const std::string& cell : cells) key.append(cell).push_back('\0');
    return key;
}

}  // namespace testtape::reqnroll
