#include "analyzers/reqnroll/matcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "engine/contracts/error.hpp"

namespace testtape::reqnroll {
namespace {

std::string titles_of(const Feature& feature, const Scenario& scenario) {
    return feature.title + '\n' + scenario.title;
}

bool shows_cell(const std::string& argument, const std::string& cell) {
    return argument == cell || (argument.ends_with('\0') &&
                                cell.starts_with(std::string_view(argument).substr(0, argument.size() - 1)));
}

/// The namespace is normally made of the folders.
bool lies_in_namespace(const std::string& path, std::string_view type) {
    const std::string folder = loose_key(std::filesystem::path(path).parent_path().filename().string());
    return !folder.empty() && loose_key(type.substr(0, type.rfind('.'))).ends_with(folder);
}

StepStatus step_status_of(std::string_view word) {
    if (word == "FAILED") return StepStatus::error;
    if (word == "AMBIGUOUS") return StepStatus::binding_error;
    if (word == "UNDEFINED") return StepStatus::undefined;
    if (word == "PENDING") return StepStatus::pending;
    return word == "SKIPPED" ? StepStatus::skipped : StepStatus::unrecognized;
}

bool same_step(const FeatureStep* a, const FeatureStep* b) {
    return a->text == b->text && a->argument == b->argument;
}

/// Two copies of one feature are no rivals.
bool are_rivals(const Match& a, const Match& b) {
    return a.scenario->line != b.scenario->line ||
           file_name(a.document->path) != file_name(b.document->path) ||
           a.scenario->steps != b.scenario->steps;
}

}  // namespace

void Matcher::add(const Document& document, std::optional<std::size_t> scenario) {
    const Mapping& mapping = *document.mapping;
    const Feature& feature = mapping.feature();
    const std::string type = loose_key(feature.title) + "FEATURE.";
    for (std::size_t i = 0; i < feature.scenarios.size(); ++i) {
        const Scenario& each = feature.scenarios[i];
        by_titles_[titles_of(feature, each)].push_back({&document, &each});
        if (mapping.generated() == nullptr)
            by_likeness_[type + loose_key(each.title)].push_back({&document, &each});
        if (scenario && i != scenario) continue;
        for (const Target& target : mapping.targets_of(i)) {
            const Row* row = target.row && !target.parameterized ? &each.rows[*target.row] : nullptr;
            auto& named = by_name_[mapping.name_of(target)];
            if (named.empty() || named.back().scenario != &each) named.push_back({&document, &each, row});
        }
    }
}

std::vector<Matcher::Candidate> Matcher::candidates_for(const TestName& name) const {
    std::vector<Candidate> candidates;
    if (const auto named = by_name_.find(name.type + '.' + name.method); named != by_name_.end())
        candidates = named->second;
    if (by_likeness_.empty()) return candidates;
    const std::string type = loose_key(name.type.substr(name.type.rfind('.') + 1)) + '.';
    if (const auto like = by_likeness_.find(type + loose_key(name.method)); like != by_likeness_.end()) {
        candidates.insert(candidates.end(), like->second.begin(), like->second.end());
        return candidates;
    }
    // A row's own method is `Outline_Set_Variant`.
    for (auto cut = name.method.find('_'); cut != npos; cut = name.method.find('_', cut + 1)) {
        const auto like = by_likeness_.find(type + loose_key(name.method.substr(0, cut)));
        if (like == by_likeness_.end()) continue;
        std::ranges::copy_if(like->second, std::back_inserter(candidates),
                             [](const Candidate& candidate) { return candidate.scenario->outline; });
    }
    return candidates;
}

/// After the cells may come the pickle's index, which tells equal rows apart.
const Row* Matcher::row_with(const Scenario& scenario, std::vector<std::string> cells) {
    const std::size_t width = scenario.columns.size();
    if (scenario.rows.empty() || cells.size() < width) return nullptr;
    const auto pickle = cells.size() > width ? parse_integer(cells[width]) : std::nullopt;
    cells.resize(width);
    const auto place = static_cast<std::size_t>(pickle.value_or(-1)) - scenario.rows.front().pickle;
    if (place < scenario.rows.size() && std::ranges::equal(cells, scenario.rows[place].cells, shows_cell))
        return &scenario.rows[place];
    const auto [rows, is_new] = rows_.try_emplace(&scenario);
    for (std::size_t i = 0; is_new && i < scenario.rows.size(); ++i) {
        const Row*& first = rows->second[key_of_cells(scenario.rows[i].cells)];
        if (first == nullptr || first->ignored) first = &scenario.rows[i];
    }
    const auto found = rows->second.find(key_of_cells(cells));
    return found == rows->second.end() ? nullptr : found->second;
}

std::optional<Match> Matcher::match(const SeenResult& seen) {
    const auto merit = [&](const Match& match) {
        return std::tuple(match.trace.fit, match.document->batch == seen.batch,
                          match.document->mapping->generated() != nullptr,
                          lies_in_namespace(match.document->path, seen.name.type));
    };
    std::optional<Match> best;
    bool in_doubt = false;
    for (auto [document, scenario, row] : candidates_for(seen.name)) {
        if (row == nullptr) row = row_with(*scenario, arguments_in(seen.name.shown, scenario->title));
        Match match{document, scenario, row,
                    follow_trace(seen.result.output, document->mapping->feature(), *scenario, row)};
        if (!best || merit(match) > merit(*best)) {
            best = std::move(match);
            in_doubt = false;
        } else if (merit(match) == merit(*best) && are_rivals(match, *best)) {
            in_doubt = true;
        }
    }
    return in_doubt ? std::nullopt : best;
}

std::optional<Match> Matcher::match(const SeenAttempt& attempt, const Document& ran) {
    if (!ran.mapping) return std::nullopt;
    const Feature& then = ran.mapping->feature();
    const auto index = then.scenario_in(attempt.line, attempt.line);
    const auto titled = index ? by_titles_.find(titles_of(then, then.scenarios[*index])) : by_titles_.end();
    if (titled == by_titles_.end()) return std::nullopt;
    const auto merit = [&](const Candidate& candidate) {
        return std::pair(candidate.document->path.ends_with(ran.path),
                         candidate.scenario->line <= attempt.line);
    };
    const Candidate best = std::ranges::max(titled->second, {}, merit);
    if (file_name(best.document->path) != file_name(ran.path)) return std::nullopt;

    Match match{best.document, best.scenario};
    if (const Row* row = then.scenarios[*index].row_at(attempt.line)) {
        std::vector<std::string> arguments = row->cells;
        arguments.push_back(std::to_string(row->pickle));
        match.row = row_with(*best.scenario, std::move(arguments));
    }
    const auto old_steps = then.steps_of(then.scenarios[*index]);
    const auto steps = best.document->mapping->feature().steps_of(*best.scenario);
    if (!std::ranges::equal(old_steps, steps, same_step)) {
        // A description may have been taken for a step.
        match.trace.fit = then.by_layout ? StepTrace::Fit::absent : StepTrace::Fit::other_steps;
        return match;
    }
    match.trace.fit = StepTrace::Fit::exact;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (old_steps[i]->line != attempt.step_line) continue;
        match.trace.steps.push_back({steps[i]->line, filled_in(steps[i]->text, *best.scenario, match.row),
                                     step_status_of(attempt.result.status), attempt.result.message});
    }
    return match;
}

std::vector<Document> documents_of(const Scenarios& scenarios, std::vector<std::string>& notices) {
    std::map<std::pair<std::uint32_t, std::string>, const KeptFile*> code;
    for (const KeptFile& file : scenarios.generated) code[{file.batch, file.path}] = &file;
    const auto guarded = [&](const KeptFile& file, const auto& read) -> decltype(read()) {
        try {
            return read();
        } catch (const Error& error) {
            notices.push_back(fmt::format("skipped {}: {}", file.path, error.what()));
            return nullptr;
        }
    };
    std::vector<Document> documents;
    for (const KeptFile& file : scenarios.features) {
        std::shared_ptr<const Generated> generated;
        if (const auto beside = code.find({file.batch, file.path + ".cs"}); beside != code.end()) {
            const KeptFile& found = *beside->second;
            generated =
                guarded(found, [&] { return std::make_shared<const Generated>(read_generated(found.text)); });
        }
        documents.push_back(
            {file.path, guarded(file, [&] { return std::make_shared<const Mapping>(file.text, generated); }),
             file.batch});
    }
    return documents;
}

}  // namespace testtape::reqnroll
