#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Text files as editors, shells and spreadsheets save them.

namespace astarscope {

bool isText(std::string_view bytes);

/// Gives UTF-8 with no byte order mark, and '\n' for every kind of line end. UTF-16 is known by its mark.
/// Throws InputError for binary data.
std::string decodeText(std::string bytes);

/// Walks decoded text, passing over blank lines.
class Lines {
public:
    explicit Lines(std::string_view text) : m_rest(text) {}

    std::optional<std::string_view> next();

    /// Of the line that next() gave last, from 1.
    std::int64_t number() const { return m_number; }

    /// Throws InputError about that line.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    std::string_view m_rest;
    std::int64_t m_number = 0;
};

/// Removes the first word from `text`, and returns it. Spaces and tabs separate words.
std::string_view takeWord(std::string_view& text);

/// Whether one of `words`, which are in lower case, stands in a name between what is not a letter.
bool mentionsAny(std::string_view name, std::initializer_list<std::string_view> words);

/// For a message: the first few, and how many more there are.
std::string listOf(const std::vector<std::string>& names);

/// A piece of a file for a message: in quotes, short, and without control characters.
std::string excerpt(std::string_view text);

} // namespace astarscope
