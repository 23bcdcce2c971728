#pragma once

#include <memory>
#include <string>

#include "recorder/input/cursor.hpp"

namespace testtape {

/// A saved file as UTF-8 with line feeds, whatever its byte-order mark, its XML declaration and its line ends
/// say. A carriage return in the middle of a line is a test's output, and stays.
class TextStream final : public ByteStream {
public:
    /// `bytes` must outlive the stream.
    explicit TextStream(Cursor& bytes);

    std::size_t read(std::span<char> out) override;

private:
    void decode_from(const char* encoding);
    void heed_declaration();

    std::unique_ptr<ByteStream> decoder_;
    std::unique_ptr<Cursor> decoded_;
    Cursor* utf8_;
    std::string code_page_;  ///< That the file declares, until its first byte beyond ASCII.
    bool returns_end_lines_ = false;
};

}  // namespace testtape
