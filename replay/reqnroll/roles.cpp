#include "replay/reqnroll/roles.hpp"

#include <algorithm>

namespace testtape::reqnroll {
namespace {

using Keywords = std::set<std::string_view>;

class RoleFinder {
public:
    RoleFinder(std::span<Line> lines, const Hints& hints)
        : lines_(lines), hints_(&hints), hinted_(!hints.step_keywords.empty()) {}

    void find() {
        learn_scenario_keywords();
        const Keywords keywords = heading_keywords();
        std::vector<std::size_t> headings;
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            if (lines_[i].role != Role::text || !keywords.contains(lines_[i].keyword())) continue;
            headings.push_back(i);
        }
        headings.push_back(lines_.size());
        for (std::size_t k = 0; k + 1 < headings.size(); ++k) classify(headings[k], headings[k + 1]);
    }

private:
    [[nodiscard]] bool has_step_keyword(const Line& line) const {
        const auto starts = [&](const std::string& keyword) { return line.text.starts_with(keyword); };
        return line.role == Role::text && std::ranges::any_of(hints_->step_keywords, starts);
    }

    /// A few keywords have a digit or are whole sentences, but a step is the likelier without a gap above.
    [[nodiscard]] bool may_be_heading(const Line& line) const {
        const std::string_view keyword = line.keyword();
        const bool plain =
            std::ranges::count(keyword, ' ') < 5 && keyword.find_first_of("0123456789") == npos;
        return line.role == Role::text && !keyword.empty() && (plain || line.spaced) &&
               keyword.find_first_of("\"<*") == npos && !has_step_keyword(line);
    }

    [[nodiscard]] bool has_argument(std::size_t i) const {
        return i + 1 < lines_.size() &&
               (lines_[i + 1].role == Role::row || lines_[i + 1].role == Role::doc_string);
    }

    /// A background or a rule may have a scenario's title, so those on their old lines count first.
    void learn_scenario_keywords() {
        Keywords moved;
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            const Line& line = lines_[i];
            const auto known = hints_->scenario_lines.find(line.title());
            if (line.role != Role::text || known == hints_->scenario_lines.end()) continue;
            if (known->second == line.number) {
                scenario_keywords_.insert(line.keyword());
            } else if (may_be_heading(line) && !has_argument(i) &&
                       !hints_->rule_titles.contains(line.title())) {
                moved.insert(line.keyword());
            }
        }
        if (scenario_keywords_.empty()) scenario_keywords_ = std::move(moved);
    }

    [[nodiscard]] Keywords heading_keywords() const {
        const bool flat = std::ranges::all_of(lines_, [&](const Line& line) {
            return line.role != Role::text || line.indent == lines_[0].indent;
        });
        Keywords keywords = scenario_keywords_;
        Keywords before_tables;
        const Line* above = nullptr;
        bool has_body = false;
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            const Line& line = lines_[i];
            const bool outer = above != nullptr && line.indent <= above->indent;
            const bool opens = i + 1 < lines_.size() && lines_[i + 1].indent > line.indent;
            const bool fits = (opens && (outer || !has_body || above == nullptr || opens_steps(i))) ||
                              (line.spaced && (outer || flat)) || hints_->rule_titles.contains(line.title());
            if (may_be_heading(line) && has_argument(i)) before_tables.insert(line.keyword());
            const bool heads = fits && may_be_heading(line) && !has_argument(i);
            has_body = !keywords.contains(line.keyword()) && !heads;
            if (has_body) continue;
            keywords.insert(line.keyword());
            above = &line;
        }
        // An empty block of examples may look like a heading.
        for (const std::string_view keyword : before_tables) {
            if (!scenario_keywords_.contains(keyword)) keywords.erase(keyword);
        }
        return keywords;
    }

    /// Below a rule's description, a heading is indented as that is.
    [[nodiscard]] bool opens_steps(std::size_t i) const {
        if (hinted_) return has_step_keyword(lines_[i + 1]);
        return lines_[i].spaced && !has_argument(i + 1);
    }

    void classify(std::size_t begin, std::size_t end) {
        Line& heading = lines_[begin];
        const std::span<Line> body = lines_.subspan(begin + 1, end - begin - 1);
        heading.role = role_of(heading, body, end < lines_.size() ? &lines_[end] : nullptr);
        if (heading.role == Role::text) return;
        first_in_group_ = heading.role == Role::rule;
        if (heading.role == Role::rule || heading.role == Role::examples) return;
        any_steps_ = true;
        if (heading.role == Role::scenario) mark_examples(heading, body);
        mark_steps(body);
    }

    Role role_of(const Line& heading, std::span<const Line> body, const Line* next) {
        if (scenario_keywords_.contains(heading.keyword())) return Role::scenario;
        const bool untitled = heading.title().empty();
        if (hints_->rule_titles.contains(heading.title()) && !has_steps(body)) return Role::rule;
        if (next != nullptr && next->indent > heading.indent && !(hinted_ && has_steps(body)))
            return Role::rule;
        if (hinted_ ? !has_steps(body) : body.empty()) {
            if (!any_steps_) return Role::text;
            return untitled && !first_in_group_ ? Role::examples : Role::rule;
        }
        if (first_in_group_ && (untitled || hinted_ || background_keyword_ == heading.keyword())) {
            background_keyword_ = heading.keyword();
            return Role::background;
        }
        scenario_keywords_.insert(heading.keyword());
        return Role::scenario;
    }

    [[nodiscard]] bool has_steps(std::span<const Line> body) const {
        return std::ranges::any_of(body, [&](const Line& line) { return has_step_keyword(line); });
    }

    void mark_steps(std::span<Line> body) const {
        bool begun = !has_steps(body);
        for (Line& line : body) {
            if (line.role == Role::examples) return;
            begun = begun || has_step_keyword(line);
            if (begun && line.role == Role::text) line.role = Role::step;
        }
    }

    void mark_examples(const Line& heading, std::span<Line> body) const {
        if (!has_steps(body)) return mark_last_tables(heading, body);
        bool begun = false;
        bool described = false;
        for (std::size_t i = 0; i < body.size(); ++i) {
            Line& line = body[i];
            begun = begun || has_step_keyword(line);
            const bool has_table = i + 1 < body.size() && body[i + 1].role == Role::row;
            if (begun && may_be_heading(line) &&
                (line.spaced || (!described && (has_table || line.title().empty())))) {
                line.role = Role::examples;
                described = true;
            }
            if (line.role == Role::row) described = false;
        }
    }

    /// Reqnroll demands the same columns in each block of an outline.
    void mark_last_tables(const Line& heading, std::span<Line> body) const {
        std::vector<std::string> columns;
        for (std::size_t end = body.size(); end > 0;) {
            std::size_t table = end;
            while (table > 0 && body[table - 1].role == Role::row) --table;
            if (table == 0) return;
            std::size_t owner = table - 1;
            while (owner > 0 && !may_be_heading(body[owner]) && body[owner].indent > body[0].indent) --owner;
            Line& line = body[owner];
            if (!may_be_heading(line)) return;
            if (table == end) {
                if (!line.spaced || !line.title().empty()) return;
            } else if (columns.empty()) {
                columns = cells_of(body[table].text);
                const bool set_off = line.tagged() || line.indent < body[0].indent;
                if (!set_off && !uses(heading, body.first(owner), columns)) return;
            } else if (columns != cells_of(body[table].text)) {
                return;
            }
            line.role = Role::examples;
            end = owner;
        }
    }

    static bool uses(const Line& heading, std::span<const Line> steps,
                     const std::vector<std::string>& columns) {
        return std::ranges::any_of(columns, [&](const std::string& column) {
            const std::string placeholder = '<' + column + '>';
            const auto has = [&](const Line& line) { return contains(line.text, placeholder); };
            return has(heading) || std::ranges::any_of(steps, has);
        });
    }

    std::span<Line> lines_;
    const Hints* hints_;
    bool hinted_;
    Keywords scenario_keywords_;
    std::string_view background_keyword_;
    bool first_in_group_ = true;
    bool any_steps_ = false;
};

}  // namespace

void infer_roles(std::span<Line> lines, const Hints& hints) { RoleFinder(lines, hints).find(); }

}  // namespace testtape::reqnroll
