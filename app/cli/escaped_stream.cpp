#include "app/cli/escaped_stream.h"

#include "core/base/text.h"

#include <QString>

namespace astarscope::app {

std::streamsize EscapedStream::xsputn(const char* text, std::streamsize length)
{
    const std::string utf8 =
        QString::fromUtf8(text, length).toStdString(); // Stray bytes can be controls too.
    const std::string bytes = replaceControls(utf8, [](char32_t control) {
        return control == '\n' || control == '\t' ? std::string(1, static_cast<char>(control))
                                                  : QString::asprintf("\\u%04x", control).toStdString();
    });
    return m_target->sputn(bytes.data(), std::ssize(bytes)) == std::ssize(bytes) ? length : 0;
}

EscapedStream::int_type EscapedStream::overflow(int_type letter)
{
    const char byte = traits_type::to_char_type(letter);
    return letter == traits_type::eof() || xsputn(&byte, 1) == 1 ? traits_type::not_eof(letter)
                                                                 : traits_type::eof();
}

} // namespace astarscope::app
