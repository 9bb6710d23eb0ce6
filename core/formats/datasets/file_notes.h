#pragma once

#include "core/base/text.h"
#include "core/formats/io/text_file.h"

#include <filesystem>
#include <map>

namespace astarscope {

/// Remarks on files, gathered so that a thousand files with one fault take one line.
class FileNotes {
public:
    void add(const std::filesystem::path& file, std::string_view remark)
    {
        m_files[std::string(remark)].push_back(file.string());
    }

    void appendTo(std::vector<std::string>& lines) const
    {
        for (const auto& [remark, files] : m_files)
            lines.push_back(concat(files.size() > 1 ? "each of " : "", listOf(files), ": ", remark));
    }

private:
    std::map<std::string, std::vector<std::string>> m_files;
};

} // namespace astarscope
