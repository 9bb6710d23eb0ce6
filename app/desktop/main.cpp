#include "app/cli/command.h"
#include "core/base/text.h"
#include "core/device/device_error.h"
#include "core/memory/out_of_memory.h"

#include <QString>

#include <csignal>
#include <iostream>

namespace {

using astarscope::app::ExitCode;

/// While it lives, a stream spells out control characters other than tabs and line ends, so that no name or
/// value from a file can command the terminal. The spelling is JSON's, and so leaves JSON's meaning alone.
class EscapedStream : private std::streambuf {
public:
    explicit EscapedStream(std::ostream& stream) : m_stream(stream), m_target(stream.rdbuf(this)) {}
    EscapedStream(const EscapedStream&) = delete;
    EscapedStream& operator=(const EscapedStream&) = delete;
    ~EscapedStream() override { m_stream.rdbuf(m_target); }

private:
    std::streamsize xsputn(const char* text, std::streamsize length) override
    {
        const std::string utf8 =
            QString::fromUtf8(text, length).toStdString(); // Stray bytes can be controls too.
        const std::string bytes = astarscope::replaceControls(utf8, [](char32_t control) {
            return control == '\n' || control == '\t' ? std::string(1, static_cast<char>(control))
                                                      : QString::asprintf("\\u%04x", control).toStdString();
        });
        return m_target->sputn(bytes.data(), std::ssize(bytes)) == std::ssize(bytes) ? length : 0;
    }

    int_type overflow(int_type letter) override
    {
        const char byte = traits_type::to_char_type(letter);
        return letter == traits_type::eof() || xsputn(&byte, 1) == 1 ? traits_type::not_eof(letter)
                                                                     : traits_type::eof();
    }

    int sync() override { return m_target->pubsync(); }

    std::ostream& m_stream;
    std::streambuf* m_target;
};

ExitCode report(const char* message, ExitCode code)
{
    std::cerr << "astarscope: " << message << '\n';
    return code;
}

ExitCode run(int argc, const char* const* argv)
{
    try {
        const ExitCode code = astarscope::app::runCommandLine(argc, argv);
        return std::cout.flush() ? code : report("cannot write to standard output", ExitCode::BadInput);
    } catch (const astarscope::OutOfMemory& error) {
        return report(error.what(), ExitCode::OutOfMemory);
    } catch (const std::bad_alloc&) {
        return report("out of host memory, outside the job's budget", ExitCode::OutOfMemory);
    } catch (const astarscope::DeviceError& error) {
        return report(error.what(), ExitCode::DeviceFailure);
    } catch (const std::exception& error) {
        return report(error.what(), ExitCode::BadInput);
    }
}

} // namespace

int main(int argc, char** argv)
{
    // A limit on file size should fail the write, as a full disk does, and not kill the process halfway.
    std::signal(SIGXFSZ, SIG_IGN);
    const EscapedStream output(std::cout);
    const EscapedStream errors(std::cerr);
    return static_cast<int>(run(argc, argv));
}
