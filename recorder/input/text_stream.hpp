#pragma once

#include <memory>

#include "recorder/input/cursor.hpp"

namespace testtape {

/// A saved file as UTF-8 with line feeds, whatever its byte-order mark and its line ends say. A carriage
/// return in the middle of a line is a test's output, and stays.
class TextStream final : public ByteStream {
public:
    /// `bytes` must outlive the stream.
    explicit TextStream(Cursor& bytes);

    std::size_t read(std::span<char> out) override;

private:
    std::unique_ptr<ByteStream> decoder_;
    std::unique_ptr<Cursor> decoded_;
    Cursor* utf8_;
    bool returns_end_lines_ = false;
};

}  // namespace testtape
