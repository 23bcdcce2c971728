#include "recorder/python/payloads.hpp"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "engine/support/text.hpp"
#include "recorder/input/json.hpp"
#include "schemas/selectable.hpp"

namespace testtape::python {
namespace {

using Json = nlohmann::json;

std::string text_in(const Json& object, std::string_view name) {
    const Json& value = member(object, name);
    return value.is_string() ? value.get<std::string>() : "";
}

bool flag_in(const Json& object, std::string_view name) { return member(object, name) == true; }

std::int64_t integer_of(const Json& value, std::int64_t otherwise = 0) {
    return value.is_number_integer() ? value.get<std::int64_t>() : otherwise;
}

/// One string counts as a list of it.
std::vector<std::string> texts_in(const Json& object, std::string_view name) {
    std::vector<std::string> texts;
    for (const Json& value : member(object, name)) {
        if (value.is_string() && !value.get_ref<const std::string&>().empty()) texts.push_back(value);
    }
    return texts;
}

std::optional<Ticks> seconds_in(const Json& object, std::string_view name) {
    constexpr double most = 1e11;
    const Json& value = member(object, name);
    if (!value.is_number() || value < 0 || value > most) return std::nullopt;
    return std::chrono::round<Ticks>(std::chrono::duration<double>(value.get<double>()));
}

std::optional<Instant> instant_in(const Json& object, std::string_view name) {
    const auto since = seconds_in(object, name);
    return since ? std::optional(Instant(*since)) : std::nullopt;
}

std::string joined(const std::string& base, const std::string& path) {
    if (base.empty() || path.starts_with('/') ||
        path.substr(std::min<std::size_t>(1, path.size()), 2) == ":\\")
        return path;
    return path == "." ? base : base + "/" + path;
}

/// The extension's ids for pytest start with the whole path of the file.
std::string without_root(std::string id, const std::string& root) {
    const bool below = !root.empty() && id.size() > root.size() && id.starts_with(root) &&
                       contains("/\\", id.substr(root.size(), 1));
    if (!below) return id;
    id.erase(0, root.size() + 1);
    std::replace(id.begin(), id.begin() + static_cast<std::ptrdiff_t>(std::min(id.find("::"), id.size())),
                 '\\', '/');
    return id;
}

/// A list is a name that was repeated.
std::vector<Field> fields_in(const Json& by_name) {
    std::vector<Field> fields;
    for (const auto& entry : by_name.items()) {
        for (std::string& value : texts_in(by_name, entry.key()))
            fields.push_back({entry.key(), std::move(value)});
    }
    return fields;
}

class TreeReader {
public:
    explicit TreeReader(const Json& payload)
        : ours_(payload.contains("session")),
          path_base_(text_in(payload, "pathBase")),
          id_base_(text_in(payload, "idBase")),
          listing_{.root = text_in(payload, "cwd"),
                   .framework = text_in(payload, "framework"),
                   .version = text_in(payload, "version"),
                   .packages = fields_in(member(payload, "packages")),
                   .errors = texts_in(payload, "error"),
                   .filters = fields_in(member(payload, "filters")),
                   .standing = fields_in(member(payload, "standing")),
                   .scope = texts_in(payload, "scope"),
                   .arguments = texts_in(payload, "arguments"),
                   .only_listed = !ours_ || flag_in(payload, "only_listed"),
                   .waits = flag_in(payload, "waits"),
                   .late = flag_in(payload, "late")} {
        for (const Json& claim : member(payload, "declared")) {
            listing_.declared.push_back(
                {texts_in(claim, "tests"),
                 flag_in(claim, "certain") ? Declared::Weight::certain : Declared::Weight::intended,
                 text_in(claim, "rule"), text_in(claim, "reason"), text_in(claim, "fix"),
                 text_in(claim, "place")});
        }
        read(member(payload, "tests"), "");
    }

    Listing listing() && {
        std::ranges::stable_sort(nodes_, {}, &std::pair<std::int64_t, Node>::first);
        listing_.nodes.reserve(nodes_.size());
        for (auto& [order, node] : nodes_) listing_.nodes.push_back(std::move(node));
        return std::move(listing_);
    }

private:
    void read(const Json& node, const std::string& class_name) {
        const std::string type = text_in(node, "type_");
        if (type == "test" || flag_in(node, "unread")) return add(node, class_name);
        const std::string inner = type == "class" ? text_in(node, "name") : class_name;
        for (const Json& child : member(node, "children")) read(child, inner);
    }

    void add(const Json& from, const std::string& class_name) {
        Node node{.id = text_in(from, from.contains("runID") ? "runID" : "id_"),
                  .name = text_in(from, "name"),
                  .file = joined(path_base_, text_in(from, "path")),
                  .line = text_in(from, "lineno"),
                  .fixture = text_in(from, "fixture"),
                  .class_name = class_name,
                  .marks = texts_in(from, "marks"),
                  .tie = text_in(from, "tie"),
                  .ordered = flag_in(from, "ordered"),
                  .left_out = text_in(from, "left_out"),
                  .withheld = text_in(from, "withheld"),
                  .unread = flag_in(from, "unread"),
                  .defines = texts_in(from, "defines")};
        if (node.id.empty()) return;
        for (const std::string_view name :
             {run::field::keyword, run::field::mark, run::field::skips, run::field::may_skip}) {
            for (std::string& value : texts_in(from, name))
                node.for_filters.push_back({std::string(name), std::move(value)});
        }
        if (!ours_) node.id = without_root(joined(id_base_, node.id), listing_.root);
        if (!parse_integer(node.line)) node.line.clear();
        if (from.contains("skip")) node.skip = text_in(from, "skip");
        const std::int64_t order =
            integer_of(member(from, "order"), std::numeric_limits<std::int64_t>::max());
        nodes_.emplace_back(order, node);
        if (!node.id.ends_with(node.name)) return;
        const std::string stem = node.id.substr(0, node.id.size() - node.name.size());
        for (std::string& name : texts_in(from, "siblings")) {
            node.id = stem + name;
            node.name = std::move(name);
            nodes_.emplace_back(order, node);
        }
    }

    bool ours_;
    std::string path_base_;
    std::string id_base_;
    Listing listing_;
    std::vector<std::pair<std::int64_t, Node>> nodes_;
};

Outcome outcome_of(std::string_view status) {
    if (status == "success" || status == "expected-failure" || status == "subtest-success")
        return Outcome::passed;
    if (status == "failure" || status == "error" || status == "subtest-failure" ||
        status == "unexpected-success" || status == "passed-unexpected") {
        return Outcome::failed;
    }
    if (status == "skipped") return Outcome::skipped;
    return status == "not-run" ? Outcome::not_run : Outcome::other;
}

Result result_of(const Json& from) {
    Result result{.status = text_in(from, "outcome"),
                  .label = text_in(from, "label"),
                  .start = instant_in(from, "start"),
                  .duration = seconds_in(from, "duration"),
                  .message = text_in(from, "message"),
                  .stack_trace = text_in(from, "traceback"),
                  .reason = text_in(from, "reason"),
                  .output = text_in(from, "output")};
    result.outcome = outcome_of(result.status);
    if (result.start && result.duration) result.end = *result.start + *result.duration;
    for (const Json& each : member(from, "attachments")) {
        result.attachments.push_back({text_in(each, "name"), text_in(each, "path"),
                                      each.contains("text") ? "text/plain" : "", text_in(each, "text")});
    }
    return result;
}

void read_results(const Json& payload, const auto& say) {
    const std::string root = payload.contains("session") ? "" : text_in(payload, "cwd");
    const Json& results = member(payload, "result");
    for (const auto& entry : results.items()) {
        const Json& from = entry.value();
        // Under xdist the extension's controller repeats each result, with the folder in place of the file.
        if (!from.is_object() || (!root.empty() && entry.key().starts_with(root + "::"))) continue;
        Verdict verdict{.id = without_root(entry.key(), root),
                        .root = root,
                        .result = result_of(from),
                        .worker = static_cast<std::size_t>(
                            std::max<std::int64_t>(integer_of(member(from, "worker")), 0))};
        if (!text_in(from, "subtest").empty()) verdict.row = std::exchange(verdict.id, text_in(from, "test"));
        say(std::move(verdict));
    }
    if (auto ids = texts_in(payload, "not_found"); !ids.empty()) say(NotFound{std::move(ids)});
    if (!results.empty()) return;
    for (std::string& text : texts_in(payload, "error")) say(Failure{std::move(text)});
}

FileCoverage coverage_of(const std::string& file, const Json& from) {
    FileCoverage coverage{.file = file,
                          .branches_covered = integer_of(member(from, "executed_branches")),
                          .branches = integer_of(member(from, "total_branches"), -1)};
    for (const Json& line : member(from, "lines_covered")) coverage.covered.insert(integer_of(line));
    for (const Json& line : member(from, "lines_missed")) coverage.missed.insert(integer_of(line));
    for (const Json& arc : member(from, "branches_covered")) {
        if (arc.is_array() && arc.size() == 2) coverage.arcs.emplace(integer_of(arc[0]), integer_of(arc[1]));
    }
    for (auto* lines : {&coverage.covered, &coverage.missed})
        lines->erase(lines->begin(), lines->lower_bound(1));
    return coverage;
}

}  // namespace

std::optional<std::vector<Message>> read_payload(std::string_view json) {
    const Json frame = Json::parse(json, nullptr, false);
    const Json& payload = member(frame, "params");
    if (!payload.is_object()) return std::nullopt;
    std::vector<Message> messages;
    const auto say = [&](auto what) { messages.push_back({text_in(payload, "session"), std::move(what)}); };
    if (payload.contains("started")) {
        say(Start{text_in(payload, "started"), instant_in(payload, "time")});
    } else if (payload.contains("coverage")) {
        for (const auto& entry : member(payload, "result").items())
            say(coverage_of(entry.key(), entry.value()));
        for (std::string& text : texts_in(payload, "error")) say(Failure{std::move(text)});
    } else if (payload.contains("report")) {
        say(CoverageReport{text_in(payload, "report")});
    } else if (payload.contains("tests")) {
        say(TreeReader(payload).listing());
    } else if (payload.contains("ended")) {
        say(End{text_in(payload, "stopped"), flag_in(payload, "interrupted"), flag_in(payload, "abrupt")});
    } else if (payload.contains("warning")) {
        say(Warning{text_in(payload, "warning")});
    } else if (payload.contains("debug_port")) {
        say(AwaitsDebugger{integer_of(member(payload, "debug_port")),
                           integer_of(member(payload, "process"))});
    } else {
        read_results(payload, say);
    }
    return messages;
}

}  // namespace testtape::python
