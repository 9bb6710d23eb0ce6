#pragma once

#include <ostream>

namespace astarscope::app {

/// While it lives, a stream spells out control characters other than tabs and line ends, so that no name or
/// value from a file can command the terminal. The spelling is JSON's, and so leaves JSON's meaning alone.
class EscapedStream : private std::streambuf {
public:
    explicit EscapedStream(std::ostream& stream) : m_stream(stream), m_target(stream.rdbuf(this)) {}
    EscapedStream(const EscapedStream&) = delete;
    EscapedStream& operator=(const EscapedStream&) = delete;
    ~EscapedStream() override { m_stream.rdbuf(m_target); }

private:
    std::streamsize xsputn(const char* text, std::streamsize length) override;
    int_type overflow(int_type letter) override;
    int sync() override { return m_target->pubsync(); }

    std::ostream& m_stream;
    std::streambuf* m_target;
};

} // namespace astarscope::app
