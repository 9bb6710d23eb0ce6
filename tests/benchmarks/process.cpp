#include "tests/benchmarks/process.h"

#include "core/base/text.h"

#include <unistd.h>

#include <cstdio>
#include <stdexcept>

namespace astarscope::bench {

std::string outputOf(const std::vector<std::string>& command)
{
    std::string line = "exec";
    for (const std::string& word : command) {
        line += " '";
        for (const char letter : word)
            line += letter == '\'' ? "'\\''" : std::string(1, letter);
        line += '\'';
    }
    std::FILE* const pipe = popen(line.c_str(), "r");
    std::string output;
    for (int letter = 0; pipe && (letter = std::fgetc(pipe)) != EOF;)
        output += static_cast<char>(letter);
    if (!pipe || pclose(pipe) != 0)
        throw std::runtime_error("this failed: " + line);
    return output;
}

ScratchFile::ScratchFile(std::string_view extension)
    : path(std::filesystem::temp_directory_path() / concat("astarscope-benchmark-", getpid(), extension))
{
}

ScratchFile::~ScratchFile()
{
    std::error_code ignored;
    remove(path, ignored);
}

} // namespace astarscope::bench
