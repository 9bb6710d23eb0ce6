#include "core/formats/io/text_file.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <algorithm>

namespace astarscope {
namespace {

void appendUtf8(std::string& text, char32_t code)
{
    const int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    const unsigned lead = following == 0 ? 0 : 0xff80U >> following;
    text += static_cast<char>(lead | code >> 6 * following);
    for (int i = following - 1; i >= 0; --i)
        text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

bool isUtf16(std::string_view bytes)
{
    return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::string fromUtf16(std::string_view bytes, bool isBigEndian)
{
    const auto unitAt = [&](std::size_t offset) {
        const auto first = static_cast<unsigned char>(bytes[offset]);
        const auto second = static_cast<unsigned char>(bytes[offset + 1]);
        return static_cast<char32_t>(isBigEndian ? first << 8 | second : second << 8 | first);
    };
    std::string text;
    for (std::size_t offset = 0; offset + 1 < bytes.size(); offset += 2) {
        char32_t code = unitAt(offset);
        if (const bool startsPair = code >> 10 == 0x36; startsPair && offset + 3 < bytes.size()) {
            offset += 2;
            code = 0x10000 + ((code & 0x3ff) << 10 | (unitAt(offset) & 0x3ff));
        }
        appendUtf8(text, code);
    }
    return text;
}

void unifyLineEnds(std::string& text)
{
    std::size_t length = std::min(text.find('\r'), text.size());
    for (std::size_t i = length; i < text.size(); ++i) {
        if (text[i] != '\r')
            text[length++] = text[i];
        else if (text[i + 1] != '\n')
            text[length++] = '\n';
    }
    text.resize(length);
}

} // namespace

bool isText(std::string_view bytes)
{
    return isUtf16(bytes) || bytes.find('\0') == std::string_view::npos;
}

std::string decodeText(std::string bytes)
{
    if (isUtf16(bytes))
        bytes = fromUtf16(bytes, bytes.front() == '\xfe');
    if (bytes.starts_with("\xef\xbb\xbf"))
        bytes.erase(0, 3);
    if (bytes.find('\0') != std::string::npos)
        throw InputError("it is not text; save it as plain text in UTF-8");
    if (bytes.ends_with('\x1a')) // The end-of-file mark of DOS, which `copy` still adds.
        bytes.pop_back();
    unifyLineEnds(bytes);
    return bytes;
}

std::optional<std::string_view> Lines::next()
{
    while (!m_rest.empty()) {
        const std::string_view line = m_rest.substr(0, m_rest.find('\n'));
        m_rest.remove_prefix(std::min(line.size() + 1, m_rest.size()));
        ++m_number;
        if (!trimmed(line).empty())
            return line;
    }
    return std::nullopt;
}

void Lines::fail(std::string_view cause) const
{
    throw InputError(concat("line ", m_number, ": ", cause));
}

std::string_view takeWord(std::string_view& text)
{
    const auto isBlank = [](char letter) { return letter == ' ' || letter == '\t'; };
    const auto* const begin = std::find_if_not(text.begin(), text.end(), isBlank);
    const auto* const end = std::find_if(begin, text.end(), isBlank);
    text = {end, text.end()};
    return {begin, end};
}

std::string excerpt(std::string_view text)
{
    std::size_t length = std::min<std::size_t>(text.size(), 40);
    while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) // Inside a UTF-8 character.
        --length;
    std::string shown(text.substr(0, length));
    std::replace_if(
        shown.begin(), shown.end(), [](unsigned char letter) { return letter < ' '; }, '?');
    return concat("'", shown, length < text.size() ? "...'" : "'");
}

} // namespace astarscope
