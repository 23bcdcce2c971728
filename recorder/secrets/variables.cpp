#include "recorder/secrets/variables.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "engine/secrets/secrets.hpp"
#include "engine/secrets/spellings.hpp"
#include "engine/support/escapes.hpp"
#include "engine/support/text.hpp"

namespace testtape::secrets {
namespace {

/// Of GitHub, GitLab, Slack, AWS, Stripe, OpenAI, npm, PyPI, and of a JSON Web Token.
constexpr auto token_starts = std::to_array<std::string_view>(
    {"ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "AKIA", "ASIA", "sk_live_",
     "sk_test_", "sk-", "npm_", "pypi-", "eyJ"});

bool chooses_the_run(std::string_view name) {
    const std::string upper = upper_cased(name);
    return !is_secret_name(name) &&
           (upper.ends_with("FILTER") || upper.ends_with("TESTSETTING") || upper == "RUNSETTINGSFILEPATH" ||
            upper == "CONFIGURATION" || upper == "TARGETFRAMEWORK" || upper == "TARGETFRAMEWORKS" ||
            upper == "RUNTIMEIDENTIFIER");
}

/// `scheme://user:password@host`
void note_in_urls(std::string_view text) {
    for (std::size_t at = text.find("://"); at != npos; at = text.find("://", at + 1)) {
        const std::string_view rest = text.substr(at + 3);
        const std::string_view authority = rest.substr(0, rest.find_first_of("/ \"'"));
        const std::size_t colon = authority.find(':');
        const std::size_t sign = authority.rfind('@');
        if (sign == npos || colon > sign) continue;
        const std::string_view password = authority.substr(colon + 1, sign - colon - 1);
        known().add("password", percent_decoded(password));
        known().add(authority.substr(0, colon), password);  // A short one goes only after its name.
    }
}

/// `Server=db;Password=x`, `?sig=x&a=b`, `"apiKey": "x"` and `Authorization: Bearer x`.
void note_in_pairs(std::string_view text) {
    for (std::size_t at = text.find_first_of("=:"); at != npos; at = text.find_first_of("=:", at + 1)) {
        const std::size_t end = at > 0 && text[at - 1] == '"' ? at - 1 : at;
        std::size_t begin = end;
        while (begin > 0 && (is_plain(text[begin - 1]) || text[begin - 1] == '-')) --begin;
        const std::string_view name = text.substr(begin, end - begin);
        std::string_view value = text.substr(at + 1);
        // A colon also parts the folders of a PATH, and the names in a test's id.
        const bool is_given = text[at] == '=' || value.starts_with(' ') || end < at;
        if (!is_given || !is_secret_name(name)) continue;
        value = trim(value);
        const bool quoted = value.starts_with('"') || value.starts_with('\'');
        const bool in_url = begin > 0 && contains("?&", text.substr(begin - 1, 1));
        value = quoted ? value.substr(1, value.find(value.front(), 1) - 1)
                       : value.substr(0, value.find_first_of(in_url ? "&;\"' \n" : ";\"'\n"));
        if (is_path(value)) continue;
        known().add(name, value);
        const std::size_t blank = value.find(' ');
        if (!quoted && blank != npos && text[at] == '=') known().add(name, value.substr(0, blank));
    }
}

void note_tokens(std::string_view text) {
    constexpr std::size_t shortest_token = 20;
    const auto in_token = [](char c) { return is_plain(c) || c == '-' || c == '.'; };
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = text.substr(at);
        const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, in_token));
        const auto starts = [&](std::string_view start) { return word.starts_with(start); };
        if (word.size() >= shortest_token && std::ranges::any_of(token_starts, starts) &&
            word.find_first_of("0123456789") != npos) {
            known().add("token", word);
        }
        at += word.size();
        if ((word == "Bearer" || word == "Basic") && text.substr(at, 1) == " ") {
            const std::string_view next = text.substr(at + 1);
            const std::string_view token = next.substr(0, next.find_first_of(" \"'\n"));
            if (word == "Bearer" || token.size() >= shortest_token) known().add("token", token);
        }
    }
}

}  // namespace

void note_inside(std::string_view value) {
    note_in_urls(value);
    note_in_pairs(value);
    note_tokens(value);
}

void note_variable(std::string_view name, std::string_view value) {
    if (chooses_the_run(name)) return;
    if (is_secret(name, value)) known().add(name, value);
    note_inside(value);
}

bool note_parameter(std::string_view name, std::string_view value) {
    if (chooses_the_run(name)) return false;
    known().add(name, value);
    note_inside(value);
    return true;
}

}  // namespace testtape::secrets
