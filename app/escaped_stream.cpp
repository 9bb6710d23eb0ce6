#include "app/escaped_stream.h"

#include <QString>

namespace astarscope::app {

std::streamsize EscapedStream::xsputn(const char* text, std::streamsize length)
{
    QString escaped;
    for (const QChar letter : QString::fromUtf8(text, length)) {
        if (letter.category() == QChar::Other_Control && letter != u'\n' && letter != u'\t')
            escaped += QString::asprintf("\\u%04x", letter.unicode());
        else
            escaped += letter;
    }
    const QByteArray bytes = escaped.toUtf8();
    return m_target->sputn(bytes.data(), bytes.size()) == bytes.size() ? length : 0;
}

EscapedStream::int_type EscapedStream::overflow(int_type letter)
{
    const char byte = traits_type::to_char_type(letter);
    return letter == traits_type::eof() || xsputn(&byte, 1) == 1 ? traits_type::not_eof(letter)
                                                                 : traits_type::eof();
}

} // namespace astarscope::app
