#include "engine/support/toml_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/files.hpp"
#include "engine/support/log.hpp"
#include "engine/support/text.hpp"

namespace testtape {
namespace {

// toml++ bounds the nesting of arrays and inline tables. It walks the tables that a dotted key makes by
// recursion, and searches a list of them for each further key.
constexpr std::size_t toml_size_limit = std::size_t{64} << 20U;
constexpr std::size_t most_parts_of_key = 32;
constexpr std::size_t most_parts_in_file = 100'000;

/// The last byte of the comment or the string that starts at `at`.
std::size_t end_of_toml_text(std::string_view toml, std::size_t at) {
    const char quote = toml[at];
    if (quote == '#') return std::min(toml.find('\n', at), toml.size()) - 1;
    const std::string triple(3, quote);
    const std::string_view mark = toml.substr(at, toml.substr(at).starts_with(triple) ? 3 : 1);
    for (at += mark.size(); at < toml.size() && !toml.substr(at).starts_with(mark); ++at) {
        if (toml[at] == '\\' && quote == '"') ++at;
    }
    return std::min(mark.size() == 1 ? at + 1 : toml.find_first_not_of(quote, at), toml.size()) - 1;
}

void check_toml_keys(std::string_view toml, std::string_view name) {
    std::size_t of_key = 1;
    std::size_t in_file = 0;
    for (std::size_t at = 0; at < toml.size(); ++at) {
        const char c = toml[at];
        if (c == '"' || c == '\'' || c == '#') at = end_of_toml_text(toml, at);
        if (c == '\n' || c == ',' || c == '=') of_key = 1;
        if (c == '.') ++of_key;
        if (c == '.' || c == '=') ++in_file;
        if (of_key <= most_parts_of_key && in_file <= most_parts_in_file) continue;
        const bool deep = of_key > most_parts_of_key;
        throw Error(fmt::format("{}:{}: {} more than {} parts, which is the limit", name,
                                std::ranges::count(toml.substr(0, at), '\n') + 1,
                                deep ? "this key has" : "the keys up to here have",
                                grouped(deep ? most_parts_of_key : most_parts_in_file)));
    }
}

}  // namespace

TomlFile::TomlFile(const std::filesystem::path& file) : name_(file.string()) {
    std::error_code unknown;
    if (const auto size = std::filesystem::file_size(file, unknown); !unknown && size > toml_size_limit)
        throw Error(fmt::format("{}: it is above the limit of {} MiB", name_, toml_size_limit >> 20U));
    verbose("reading {}", name_);
    const std::string toml = contents_of(file);
    if (toml.starts_with("\xFF\xFE") || toml.starts_with("\xFE\xFF"))
        throw Error(fmt::format("{}: it is UTF-16, which TOML does not allow. Save it as UTF-8", name_));
    check_toml_keys(toml, name_);
    try {
        root_ = toml::parse(toml);
    } catch (const toml::parse_error& error) {
        throw Error(fmt::format("{}:{}: this is not TOML: {}", name_, error.source().begin.line,
                                error.description()));
    }
}

Error TomlFile::wrong(const toml::node& node, std::string_view what) const {
    return Error(fmt::format("{}:{}: {}", name_, node.source().begin.line, what));
}

const toml::table& TomlFile::table(const toml::node& node) const {
    if (!node.is_table()) throw wrong(node, "this must be a table");
    return *node.as_table();
}

bool TomlFile::flag(const toml::node& node) const {
    if (!node.is_boolean()) throw wrong(node, "this must be true or false");
    return node.as_boolean()->get();
}

std::string TomlFile::text(const toml::node& node) const {
    if (!node.is_string()) throw wrong(node, "this must be a string, in quotes");
    return node.as_string()->get();
}

std::vector<std::string> TomlFile::texts(const toml::node& node) const {
    if (!node.is_array()) throw wrong(node, R"(this must be a list of strings, such as ["a", "b"])");
    std::vector<std::string> all;
    for (const toml::node& item : *node.as_array()) all.push_back(text(item));
    return all;
}

}  // namespace testtape
