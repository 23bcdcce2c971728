#include "analyzers/nunit/redaction/filters.hpp"

#include <algorithm>
#include <utility>

#include "analyzers/platform/redaction/filter_string.hpp"
#include "analyzers/redaction/declarations.hpp"
#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/text.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

using platform::Comparison;
using redaction::Masks;

constexpr std::string_view clause_keys = "test name class method namespace cat id partition";

/// The value of a clause whose key is one of `clause_keys`.
std::string masked_by_key(std::string_view key, std::string_view value, bool regex, Masks& masks) {
    if (key == "id") return masks.id(value);
    const std::string_view property = key == "cat" ? "Category" : (key == "partition" ? key : "");
    return platform::masked_value(property, value, regex ? Comparison::pattern : Comparison::whole, masks);
}

/// `<prop re='1' name='Owner'>`
struct FilterTag {
    std::size_t size = 0;  ///< 0: the text does not start with one.
    std::string_view element;
    std::string_view property;
    bool regex = false;
    bool opens = false;
};

/// The adapter does not escape a property's name, so a quote ends it only where the tag can go on.
std::size_t end_of_attribute(std::string_view text, std::size_t quote) {
    for (std::size_t at = text.find(text[quote], quote + 1); at != npos;
         at = text.find(text[quote], at + 1)) {
        const std::string_view rest = text.substr(at + 1);
        if (rest.starts_with('>') || rest.starts_with("/>") || rest.starts_with(" />") ||
            rest.starts_with(" re="))
            return at;
    }
    return npos;
}

FilterTag filter_tag_at(std::string_view text) {
    constexpr std::size_t longest_tag = 1000;
    text = text.substr(0, longest_tag);
    const std::size_t start = text.starts_with("</") ? 2 : 1;
    std::size_t at = std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", start), text.size());
    FilterTag tag{.element = text.substr(start, at - start)};
    if (!redaction::is_listed(tag.element, clause_keys) &&
        !redaction::is_listed(tag.element, "filter and or not prop notestsfound"))
        return {};
    while ((at = text.find_first_not_of(blanks, at)) != npos) {
        const std::string_view rest = text.substr(at);
        const std::string_view flag = rest.substr(0, 6);
        if (rest.starts_with('>') || rest.starts_with("/>")) {
            tag.size = at + rest.find('>') + 1;
            tag.opens = start == 1 && rest.starts_with('>');
            return tag;
        }
        if (redaction::is_listed(flag, R"(re='1' re="1" re='0' re="0")")) {
            tag.regex = flag[4] == '1';
            at += flag.size();
            continue;
        }
        const bool names = tag.property.empty() && (flag == "name='" || flag == "name=\"");
        const std::size_t end = names ? end_of_attribute(rest, 5) : npos;
        if (end == npos) break;
        tag.property = rest.substr(6, end - 6);
        at += end + 1;
    }
    return {};
}

std::string masked_content(const FilterTag& open, std::string_view text, Masks& masks) {
    constexpr std::string_view start = "<![CDATA[";
    constexpr std::string_view end = "]]>";
    if (text.starts_with(start) && text.ends_with(end)) {
        text = text.substr(start.size(), text.size() - start.size() - end.size());
        const std::string inner = open.regex ? masks.pattern(text) : masks.name(text);
        return std::string(start) + inner + std::string(end);
    }
    if (!open.opens) return masks.name(text);
    if (open.element != "prop") return masked_by_key(open.element, text, open.regex, masks);
    return platform::masked_value(open.property, text, open.regex ? Comparison::pattern : Comparison::whole,
                                  masks);
}

std::string masked_tag(const FilterTag& tag, std::string_view text, Masks& masks) {
    if (tag.property.empty()) return std::string(text);
    const auto at = static_cast<std::size_t>(tag.property.data() - text.data());
    masks.note_property(tag.property);
    return std::string(text.substr(0, at)) + platform::masked_property(tag.property, masks) +
           std::string(text.substr(at + tag.property.size()));
}

/// `cat == Slow and test =~ /Cart/`
class WhereMasker {
public:
    WhereMasker(std::string_view where, Masks& masks) : rest_(where), masks_(&masks) {}

    std::string masked() && {
        while (!rest_.empty()) {
            if (contains("\"'/", rest_.substr(0, 1))) {
                take_quoted();
            } else if (contains("=!", rest_.substr(0, 1))) {
                const bool pair = rest_.size() > 1 && contains("=~", rest_.substr(1, 1));
                mark_ = take(pair ? 2 : 1);
                result_ += mark_;
                if (mark_ == "!") mark_ = {};
            } else if (contains(breaks, rest_.substr(0, 1))) {
                result_ += take(1);
            } else {
                take_word();
            }
        }
        return std::move(result_);
    }

private:
    static constexpr std::string_view breaks = "=!()&| \t\r\n";

    std::string_view take(std::size_t size) {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void take_quoted() {
        const std::string_view quote = take(1);
        std::size_t end = 0;
        while (end < rest_.size() && rest_[end] != quote[0]) end += rest_[end] == '\\' ? 2U : 1U;
        result_ += quote;
        add_value(take(end));
        result_ += take(1);
    }

    void take_word() {
        const std::string_view word = take(rest_.find_first_of(breaks));
        if (!mark_.empty()) return add_value(word);
        key_ = word;
        if (redaction::is_listed(word, clause_keys) || redaction::is_listed(word, "and or not")) {
            result_ += word;
            return;
        }
        masks_->note_property(word);
        result_ += platform::masked_property(word, *masks_);
    }

    void add_value(std::string_view value) {
        const std::string_view mark = std::exchange(mark_, {});
        const bool regex = mark.ends_with('~');
        if (mark.empty()) {
            result_ += masks_->name(value);
        } else if (redaction::is_listed(key_, clause_keys)) {
            result_ += masked_by_key(key_, value, regex, *masks_);
        } else {
            result_ +=
                platform::masked_value(key_, value, regex ? Comparison::pattern : Comparison::whole, *masks_);
        }
    }

    std::string_view rest_;
    Masks* masks_;
    std::string_view key_;
    std::string_view mark_;  ///< The operator that waits for its value.
    std::string result_;
};

}  // namespace

std::string masked_filter_xml(std::string_view xml, Masks& masks) {
    std::string result;
    FilterTag open;
    std::size_t done = 0;
    for (std::size_t at = xml.find('<'); at != npos; at = xml.find('<', std::max(at + 1, done))) {
        const FilterTag tag = filter_tag_at(xml.substr(at));
        if (tag.size == 0) continue;
        result += masked_content(open, xml.substr(done, at - done), masks);
        result += masked_tag(tag, xml.substr(at, tag.size), masks);
        open = tag;
        done = at + tag.size;
    }
    return result + masked_content(open, xml.substr(done), masks);
}

std::string masked_where(std::string_view where, Masks& masks) { return WhereMasker(where, masks).masked(); }

std::optional<EventBody> redacted_selection(const Selection& selection, Masks& masks) {
    const bool is_xml = selection.language == language::filter_xml;
    if (!is_xml && selection.language != language::filter_string) {
        masks.count(redaction::Removal::opaque);
        return std::nullopt;
    }
    return Selection{redaction::declared_words(selection.stage), selection.language,
                     is_xml ? masked_filter_xml(selection.text, masks)
                            : platform::masked_filter_string(selection.text, masks)};
}

}  // namespace testtape::nunit
