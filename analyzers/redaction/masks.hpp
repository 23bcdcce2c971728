#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

#include "analyzers/redaction/ledger.hpp"
#include "analyzers/redaction/names.hpp"
#include "analyzers/redaction/secrets.hpp"
#include "engine/contracts/recording.hpp"

namespace testtape::redaction {

bool is_absolute(std::string_view path);

/// The replacements for one recording, which hold across all its sources.
///
/// Rules go through the recording twice, and make the same calls. The first time, this only learns from them,
/// and its answers must not be kept.
class Masks {
public:
    explicit Masks(bool all_names) { ledger_.all_names = all_names; }

    /// Ends the first pass.
    void settle();
    [[nodiscard]] bool learning() const { return learning_; }
    [[nodiscard]] bool replaces_all_names() const { return ledger_.all_names; }

    /// The source that the next calls are about. It must outlive them.
    void enter(const Source& source) { source_ = &source; }
    [[nodiscard]] const Source& source() const { return *source_; }

    /// A name, or a part of one that starts and ends between words.
    std::string name(std::string_view text);

    /// The text of a filter's clause that may match inside a name.
    std::string fragment(std::string_view text);

    /// The same for a regular expression, whose notation stays.
    std::string pattern(std::string_view text);

    /// Each folder gets a number, the same in any letter case.
    std::string folders(std::string_view path);

    /// The path of a subject such as an assembly, whose file name is a name.
    std::string path(std::string_view text);

    /// Stands for a file's name.
    std::string file(std::string_view name);

    /// An id stays if it is plainly a count.
    std::string id(std::string_view text);

    /// Equal for equal texts.
    std::size_t serial(std::string_view text);

    /// Keeps a text out of names; for a path, its folders too.
    void secret(std::string_view text);

    // A test keeps the properties that some filter names, and a crash the methods that are tests.
    void note_property(std::string_view name);
    [[nodiscard]] bool is_filtered_by(std::string_view property) const;
    void note_test(std::string_view name);
    [[nodiscard]] bool is_test(std::string_view method) const;

    void count(Removal what, std::size_t number = 1);
    void keep_setting(std::string_view name);
    void keep_property(std::string_view name);

    /// Why findings on the present source might change. The text must be a constant.
    void hazard(std::string_view reason);

    [[nodiscard]] Ledger ledger() const;

private:
    using TextSet = std::set<std::string, std::less<>>;

    void note_folders(std::string_view path);
    void note_home(std::string_view text);
    void check_against_folders(std::string_view fragment);

    bool learning_ = true;
    const Source* source_ = nullptr;
    Names names_;
    Secrets secrets_;
    TextMap<std::size_t> folders_;
    TextMap<std::size_t> files_;
    TextMap<std::size_t> ids_;
    TextMap<std::size_t> serials_;
    TextMap<bool> tests_;
    TextSet subject_folders_;  ///< In upper case, without backslashes.
    TextSet properties_;
    Ledger ledger_;
};

}  // namespace testtape::redaction
