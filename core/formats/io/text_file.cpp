#include "core/formats/io/text_file.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <iconv.h>

#include <algorithm>
#include <memory>
#include <span>

namespace astarscope {
namespace {

bool isUtf16(std::string_view bytes)
{
    return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::string fromUtf16(std::string bytes)
{
    const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
    std::string text(bytes.size() / 2 * 3, '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    // EINVAL is a last character that is cut off, as in the start of a longer file.
    if (iconv(converter.get(), &from, &unread, &to, &room) != 0 && errno != EINVAL)
        throw InputError("its UTF-16 is damaged; save it as plain text in UTF-8");
    text.resize(text.size() - room);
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
        bytes = fromUtf16(std::move(bytes));
    bytes.erase(0, bytes.size() - withoutByteOrderMark(bytes).size());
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

bool mentionsAny(std::string_view name, std::initializer_list<std::string_view> words)
{
    std::string spaced = concat(" ", lowerCase(name), " ");
    std::ranges::replace_if(
        spaced, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
    return std::ranges::any_of(words, [&](std::string_view word) {
        return spaced.find(concat(" ", word, " ")) != std::string::npos;
    });
}

std::string listOf(const std::vector<std::string>& names)
{
    constexpr std::size_t mostShown = 12;
    const std::string list = joined(std::span(names).first(std::min(names.size(), mostShown)), ", ");
    return names.size() > mostShown ? concat(list, " and ", names.size() - mostShown, " more") : list;
}

std::string excerpt(std::string_view text)
{
    std::size_t length = std::min<std::size_t>(text.size(), 40);
    while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) // Inside a UTF-8 character.
        --length;
    return concat("'", withoutControls(text.substr(0, length)), length < text.size() ? "...'" : "'");
}

} // namespace astarscope
