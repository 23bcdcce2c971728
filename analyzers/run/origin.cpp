#include "analyzers/run/origin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "analyzers/explainer.hpp"
#include "engine/store/store.hpp"
#include "engine/support/slices.hpp"
#include "schemas/origin.hpp"

namespace testtape::run {
namespace {

Table table_of(const Diagnosis& diagnosis, std::string_view name) {
    Table table;
    for (std::string_view rows = origin_fact(diagnosis.run, name); !rows.empty();) {
        const std::string_view row = take_line(rows);
        const std::string_view suite = after(after(row, "\t"), "\t");
        // An application is also known by its launcher, which has no extension.
        if (suite.empty() || suite == diagnosis.naming.location ||
            suite == diagnosis.naming.location + ".dll")
            table.emplace(before(row, "\t"), before(after(row, "\t"), "\t"));
    }
    return table;
}

/// Where a run's results go, which tests it takes, and what a recorder sets, does not change how one runs.
bool steers_tests(std::string_view setting) {
    constexpr auto others = std::to_array<std::string_view>(
        {"Directory", "Path", "Filter", ".Where", ".DumpXml", ".DesignMode", ".CollectSourceInformation"});
    return std::ranges::none_of(others, [&](std::string_view part) { return contains(setting, part); });
}

bool ends_in_any(std::string_view file, std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings, [&](std::string_view end) { return ends_ignoring_case(file, end); });
}

std::string some_of(std::span<const std::string> names, std::size_t most) {
    const std::size_t shown = std::min(names.size(), most);
    return fmt::format(
        "{}{}", fmt::join(names.first(shown), ", "),
        shown < names.size() ? fmt::format(" and {} more", grouped(names.size() - shown)) : "");
}

}  // namespace

std::string_view origin_fact(const TestRun& run, std::string_view name) {
    if (run.records.empty() || !run.store) return {};
    const Record& first = *run.records.front();
    if (const Stated* own = first.fact(name)) return own->text;
    // A recorded command has a session of its own in its tape.
    for (const Record* session : run.store->sessions()) {
        const Stated* stated = session->source.batch == first.source.batch ? session->fact(name) : nullptr;
        if (stated != nullptr) return stated->text;
    }
    return {};
}

Origin::Origin(const Diagnosis& diagnosis)
    : commit(origin_fact(diagnosis.run, origin::commit)),
      changed_files(table_of(diagnosis, origin::changed_files)),
      assemblies(table_of(diagnosis, origin::assemblies)),
      packages(table_of(diagnosis, origin::packages)),
      settings(table_of(diagnosis, origin::settings)) {
    for (const Record* record : diagnosis.run.records) {
        for (const Record* level : {record, record->session}) {
            for (const auto& [name, stated] : level->facts.of_group(factor::setting))
                settings.emplace(name, stated.text);
        }
    }
    std::erase_if(settings, [](const auto& setting) { return !steers_tests(setting.first); });
    if (const std::string_view options = origin_fact(diagnosis.run, origin::options); !options.empty())
        settings.emplace(options_name, options);
}

std::string Origin::in_words() const {
    constexpr std::size_t digits = 7;
    if (commit.empty()) return "no commit is recorded";
    return fmt::format(
        "commit {}{}", commit.substr(0, digits),
        changed_files.empty() ? "" : ", with " + counted(changed_files.size(), "changed file"));
}

Changes changes_between(const Table& a, const Table& b) {
    Changes changes;
    for (const auto& [name, value] : a) changes[name][0] = value;
    for (const auto& [name, value] : b) changes[name][1] = value;
    std::erase_if(changes, [](const auto& each) { return each.second[0] == each.second[1]; });
    return changes;
}

CodeChange::CodeChange(const Origin& a, const Origin& b, const CommitChanges& between_commits)
    : commits{a.commit, b.commit} {
    const bool built = !a.assemblies.empty() && !b.assemblies.empty();
    for (const auto& [name, hashes] : built ? changes_between(a.assemblies, b.assemblies) : Changes())
        assemblies.push_back(name);
    const bool committed = !a.commit.empty() && !b.commit.empty();
    if (committed) {
        std::optional<Changes> known;
        if (a.commit == b.commit) known.emplace();
        if (!known && between_commits) known = between_commits(a.commit, b.commit);
        const std::string more(origin::more_files);
        all_files = known && !a.changed_files.contains(more) && !b.changed_files.contains(more);
        // What was not committed takes the place of what was.
        Changes all = std::move(known).value_or(Changes());
        for (const auto& [name, hash] : a.changed_files) all[name][0] = hash;
        for (const auto& [name, hash] : b.changed_files) all[name][1] = hash;
        for (const auto& [name, hashes] : all) {
            if (hashes[0] != hashes[1] && name != more) files.push_back(name);
        }
    }
    // A build may put its folder, its commit or the time into an assembly, so the files have the last word.
    const auto may_matter = [&](const std::string& file) {
        if (ends_in_any(file, {".md", ".rst"})) return !assemblies.empty() && a.commit == b.commit;
        return !built || !assemblies.empty() || !ends_in_any(file, {".cs", ".fs", ".vb", "proj"});
    };
    matters_ = std::ranges::any_of(files, may_matter) ||
               (!all_files && (built ? !assemblies.empty() : committed && a.commit != b.commit));
}

std::string CodeChange::in_words(std::size_t most) const {
    std::vector<std::string> parts;
    if (!files.empty()) parts.push_back("files that differ: " + some_of(files, most));
    if (!all_files && !commits[0].empty() && !commits[1].empty() && commits[0] != commits[1])
        parts.emplace_back("the commits differ, and only a checkout that has both can say in which files");
    if (!assemblies.empty()) parts.push_back("assemblies that differ: " + some_of(assemblies, most));
    return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace testtape::run
