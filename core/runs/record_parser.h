#pragma once

#include "core/runs/records.h"

#include <memory>
#include <optional>

namespace astarscope {

/// Turns the lines of a run file into records.
class RecordParser {
public:
    /// This many readable bytes must follow every line in memory.
    static constexpr std::size_t padding = 64;

    RecordParser();
    RecordParser(const RecordParser&) = delete;
    RecordParser& operator=(const RecordParser&) = delete;
    ~RecordParser();

    bool isJson(std::string_view line);

    /// Gives nothing for a type of record that this version does not know. Throws InputError.
    std::optional<Record> parse(std::string_view line);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace astarscope
