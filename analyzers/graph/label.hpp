#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace testtape {

/// A label in Graphviz's HTML-like language: a box with rows of text. Any text can be given, and stays text.
class Label {
public:
    struct Style {
        std::string_view colour = "#1f2328";
        int size = 11;
        bool bold = false;
    };

    /// Wraps the text at `width` characters, and cuts it after `lines` lines. Adds nothing for no text.
    Label& row(std::string_view text, const Style& style, std::size_t width = 44, std::size_t lines = 4);

    /// Adds a row that `cell` made.
    Label& cells(std::string_view markup);
    static std::string cell(std::string_view text, const Style& style, std::string_view attributes);

    [[nodiscard]] std::string boxed(std::string_view fill, std::string_view border,
                                    int border_width = 1) const;

private:
    std::string rows_;
};

}  // namespace testtape
