#pragma once

#include "core/records/profile.h"
#include "core/records/records.h"

#include <map>

namespace astarscope {

/// Finds a program's source on this machine, and reads each file once.
///
/// A run file may be sent to anyone, so it has neither a file's whole path nor the strings in its lines. The
/// recorder leaves a link to each file, named by the lines' `key`, in ~/.cache/astarscope/sources.
class SourceFiles {
public:
    /// Empty if the file is missing, as it will be on any other machine.
    std::string textAt(const std::string& file, std::int32_t line);

    /// Puts back the whole paths in a record's profile, and the whole text of the lines that are unchanged.
    void restore(Record& record);

private:
    void restore(Profile& profile);
    void restore(SourceLine& place);

    std::map<std::string, std::vector<std::string>> m_linesOf;
    std::map<std::string, std::string> m_pathOfKey;
};

} // namespace astarscope
