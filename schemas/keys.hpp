#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

/// Each key of an event is declared once, with its privacy class, and redaction follows from that:
///
///     inline constexpr std::string_view exit_code = keys::fact<group::run, "exit-code", Keep::number>;
///
/// A declaration gives the key's text, and adds the key to keys::all() when the program starts. It may name
/// several keys or groups, with blanks between. Redaction drops whatever is not declared.
namespace testtape::keys {

/// The privacy class: what a redacted tape keeps of the text that goes with a key.
enum class Keep : std::uint8_t {
    nothing,   ///< Not even the key.
    key,       ///< The key, with an empty text.
    presence,  ///< That there is a text. Key::detail, if any, stands in its place.
    words,     ///< Each word that is declared.
    // A text of another shape than the next three is dropped.
    number,
    time,
    target_framework,
    version,  ///< The numbers that it starts with.
    id,       ///< A number or a target framework, or else a number that is the same for equal texts.
    command,  ///< Its number among commands, and those of the phrases in Key::detail that it has, parted by
              ///< `|`.
    name,     ///< It is renamed as the names of tests are.
    path,     ///< Its folders are numbered, and its last part is a name.
    request,  ///< The signs and the keywords of a filter. Its other words are names.
    message,  ///< The fixed phrases that its provider's rules look for.
};

enum class Kind : std::uint8_t { word, provider, source, fact, topic, field, payload };

struct Key {
    Kind kind = Kind::word;
    std::string_view groups;
    std::string_view names;
    Keep keep = Keep::nothing;
    std::string_view detail;
};

inline std::vector<Key>& all() {
    static std::vector<Key> declared;
    return declared;
}

/// A string literal as the argument of a template.
template <std::size_t Size>
struct Literal {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    constexpr Literal(const char (&text)[Size]) { std::copy_n(text, Size, bytes.begin()); }
    [[nodiscard]] constexpr std::string_view view() const { return {bytes.data(), Size - 1}; }
    std::array<char, Size> bytes{};
};

inline constexpr std::string_view no_group;

template <Kind kind, const std::string_view& groups, Literal names, Keep keep, Literal detail>
struct Declaration {
    static inline const bool added =
        (all().push_back({kind, groups, names.view(), keep, detail.view()}), true);

    static constexpr std::string_view text() {
        static_cast<void>(&added);  // Only a member that is used is instantiated.
        return names.view();
    }
};

/// A word of ours or of a tool, such as an outcome, a role or the name of a step, which tells nothing about
/// the user. The name of any other key counts as one too.
template <Literal names>
inline constexpr std::string_view word = Declaration<Kind::word, no_group, names, Keep::key, "">::text();

/// Session::provider. `idle_topic` is a Log::topic that means nothing to it, for the empty entry that keeps
/// the time of a dropped event.
template <Literal name, Literal idle_topic>
inline constexpr std::string_view provider =
    Declaration<Kind::provider, no_group, name, Keep::key, idle_topic>::text();

/// Source::kind. The file's name becomes a number with this ending.
template <Literal name, Literal ending = "">
inline constexpr std::string_view source =
    Declaration<Kind::source, no_group, name, Keep::id, ending>::text();

/// Fact::name, with the class of Fact::value.
template <const std::string_view& groups, Literal names, Keep keep, Literal detail = "">
inline constexpr std::string_view fact = Declaration<Kind::fact, groups, names, keep, detail>::text();

/// The topic of a Log, with the class of its text.
template <Literal names, Keep keep>
inline constexpr std::string_view topic = Declaration<Kind::topic, no_group, names, keep, "">::text();

/// The name of a field of any payload, with the class of its value.
template <Literal names, Keep keep, Literal detail = "">
inline constexpr std::string_view field = Declaration<Kind::field, no_group, names, keep, detail>::text();

/// Payload::type, with the class of Payload::data. Keep::nothing drops an Opaque event of the type.
template <Literal name, Keep keep>
inline constexpr std::string_view payload = Declaration<Kind::payload, no_group, name, keep, "">::text();

}  // namespace testtape::keys

namespace testtape {
using keys::Keep;
}  // namespace testtape
