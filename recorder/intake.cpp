#include "recorder/intake.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/log.hpp"
#include "engine/support/text.hpp"
#include "engine/tape/tape_reader.hpp"
#include "recorder/input/archive.hpp"
#include "recorder/input/read_ahead.hpp"
#include "recorder/input/text_stream.hpp"

namespace testtape {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t magic_size = 512;
constexpr std::size_t head_size = std::size_t{64} << 10U;
constexpr std::size_t tape_limit = std::size_t{1} << 30U;

/// An Error that already names its file, which the archives around that file pass on as it is.
class FileError : public Error {
public:
    FileError(std::string_view name, std::string_view what) : Error(fmt::format("{}: {}", name, what)) {}
};

std::string why_unknown(std::string_view head) {
    if (trim(head).empty()) return "it is empty";
    if (head.starts_with(std::string_view("<\0", 2)) || head.starts_with(std::string_view("\0<", 2))) {
        return "it looks like UTF-16 without a byte-order mark; save it as UTF-8";
    }
    return "it is of no kind that testtape reads";
}

/// Unlike Cursor::rest, of any length.
std::string all_of(Cursor& text) {
    std::string all;
    while (!text.at_end()) all += text.take(head_size);
    return all;
}

}  // namespace

void Intake::read(const std::string& argument) {
    std::error_code ignored;
    if (argument == "-") {
        FileStream input(stdin);
        read("(standard input)", input);
    } else if (fs::is_directory(argument, ignored)) {
        read_folder(argument);
    } else {
        read_file(argument, {.name = argument});
    }
}

void Intake::read(const std::string& name, ByteStream& bytes) { read_outermost({.name = name}, bytes); }

void Intake::finish() {
    for (const auto& [log, part] : std::exchange(waiting_, {})) read_part(part);
}

void Intake::read_folder(const fs::path& folder) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        std::error_code ignored;
        if (entry->path().filename() == ".git") {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file(ignored)) {
            files.push_back(entry->path());
        }
    }
    if (error) throw FileError(folder.string(), "cannot be listed in full: " + error.message());
    std::ranges::sort(files);
    for (const auto& file : files) {
        const Source source{.name = file.lexically_normal().generic_string(),
                            .found_in = folder.generic_string()};
        const std::size_t before = sources_of_runs_;
        try {
            read_file(file, source);
        } catch (const Error& broken) {
            // A file that has nothing to do with the run must not hide it.
            if (sources_of_runs_ != before) throw;
            unreadable_.emplace_back(broken.what());
        }
    }
}

void Intake::read_file(const fs::path& path, const Source& source) {
    const File file(std::fopen(path.string().c_str(), "rb"));
    if (!file) throw FileError(source.name, "cannot be opened: " + std::generic_category().message(errno));
    FileStream stream(file.get());
    read_outermost(source, stream);
}

void Intake::read_outermost(const Source& source, ByteStream& stream) {
    Expansion expansion;
    read_stream(source, stream, expansion);
}

void Intake::read_stream(const Source& source, ByteStream& stream, Expansion& expansion) {
    try {
        Cursor bytes(stream, tape_limit);
        const std::string_view magic = bytes.ahead(magic_size);
        if (is_archive(magic)) {
            verbose("reading {} as an archive", source.name);
            read_members(source, bytes, expansion);
        } else if (tape::is_tape(magic)) {
            std::error_code ignored;
            if (!source.found_in.empty() && fs::equivalent(source.name, left_out_, ignored)) return;
            ++sources_of_runs_;
            verbose("reading {} as a tape", source.name);
            unknown_events_ += tape::read_tape(bytes.rest(), *sink_, last_batch_);
        } else {
            read_text(source, bytes);
        }
    } catch (const FileError&) {
        throw;
    } catch (const Error& error) {
        throw FileError(source.name, error.what());
    }
}

void Intake::read_members(const Source& archive, Cursor& bytes, Expansion& expansion) {
    read_archive(bytes, expansion, [&](std::string_view path, ByteStream& file) {
        Source member = archive;
        if (!path.empty()) {
            member.name = fmt::format("{}/{}", archive.name, path);
            if (member.found_in.empty()) member.found_in = archive.name;
        }
        read_stream(member, file, expansion);
    });
}

void Intake::read_text(Source source, Cursor& bytes) {
    TextStream decoded(bytes);
    ReadAhead stream(decoded);
    Cursor text(stream);
    const std::string head(text.ahead(head_size).substr(0, head_size));
    auto format = std::ranges::find_if(formats_, [&](const Format& f) { return f.recognises(head); });
    if (format == formats_.end()) {
        format = std::ranges::find_if(formats_, [&](const Format& f) {
            return f.finds != nullptr && f.finds(text, source.found_in.empty());
        });
    }
    if (format == formats_.end()) return pass_over(std::move(source), head);
    source.kind = format->kind;
    verbose("reading {} as {}", source.name, source.kind);
    if (format->holds_runs) ++sources_of_runs_;
    if (const auto part = format->part_of != nullptr ? format->part_of(source.name, head) : std::nullopt) {
        pair_up(part->log, {std::move(source), &*format, part->is_earlier, all_of(text)});
    } else {
        format->read(text, sink_->add_source(source), *sink_);
    }
}

void Intake::pair_up(const std::string& log, Part part) {
    const std::string key = fs::path(log).lexically_normal().generic_string();
    auto other = waiting_.extract(key);
    if (!other || other.mapped().is_earlier == part.is_earlier) {
        if (other) read_part(other.mapped());
        waiting_.emplace(key, std::move(part));
        return;
    }
    Part& earlier = part.is_earlier ? part : other.mapped();
    const Part& later = part.is_earlier ? other.mapped() : part;
    joined_.insert(joined_.end(), {earlier.source.name, later.source.name});
    earlier.source.name += fmt::format(" + {}", file_name(later.source.name));
    if (!earlier.text.ends_with('\n')) earlier.text += '\n';
    earlier.text += later.text;
    read_part(earlier);
}

void Intake::read_part(const Part& part) {
    MemoryStream stream(part.text);
    Cursor text(stream);
    part.format->read(text, sink_->add_source(part.source), *sink_);
}

void Intake::pass_over(Source source, std::string_view head) {
    const bool named = source.found_in.empty();
    // macOS leaves a file of metadata beside each one, with ._ before its name.
    const std::string_view name = file_name(source.name);
    const auto owner = std::ranges::find_if(formats_, [&](const Format& format) {
        return !named && !name.starts_with("._") && format.owns != nullptr && format.owns(name, head);
    });
    // What is left of a tape must not pass for a run without findings.
    const bool was_tape = name.ends_with(".tape") && !name.starts_with('.');
    if (owner == formats_.end())
        return skipped_.push_back({source.name, why_unknown(head), named || was_tape});
    source.kind = owner->kind;
    ++sources_of_runs_;
    owner->read_remains(why_unknown(head), sink_->add_source(source), *sink_);
}

}  // namespace testtape
