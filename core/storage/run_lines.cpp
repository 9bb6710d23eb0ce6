#include "core/storage/run_lines.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <algorithm>
#include <fstream>
#include <utility>

namespace astarscope {
namespace {

std::int64_t numberIn(std::string_view line, std::string_view key)
{
    return parseInteger(fieldIn(line, key)).value_or(0);
}

class HistoryCopier {
public:
    HistoryCopier(const Resumption& resumption, const std::function<void(std::string_view)>& write)
        : m_resumption(resumption), m_write(write)
    {
    }

    /// False for a damaged line.
    bool add(std::string_view line)
    {
        const std::string_view type = fieldIn(line, "type");
        if (type == "run")
            m_budget = numberIn(line, "budget_bytes");
        if (m_lastEpoch == m_resumption.afterEpoch || trimmed(line).empty() || type == "run" ||
            type == "training" || type == "end")
            return true;

        const bool standsAlone = type == "batch" || type == "epoch" || type == "detail";
        const bool endsADetailEarly = standsAlone && !m_detail.empty();
        const bool isSound = m_resumption.isSound(line);
        if (standsAlone || !isSound)
            m_detail.clear();
        if (!isSound)
            return false;
        if (m_detail.empty())
            return addOutsideDetail(line, type) && !endsADetailEarly;
        m_detail.append(line).push_back('\n');
        if (type == "detail_end")
            m_write(std::exchange(m_detail, {}));
        return true;
    }

private:
    bool addOutsideDetail(std::string_view line, std::string_view type)
    {
        const std::int64_t epoch = numberIn(line, "epoch");
        // A wrong digit must not make all that follows look out of order.
        const std::int64_t reached = std::max(m_lastEpoch, m_lastBatch.first);
        if (type == "epoch" ? reached > m_lastEpoch && epoch > reached
                            : type == "batch" && reached > 0 && epoch > reached + 1)
            return false;
        if (epoch > m_resumption.afterEpoch)
            return true;
        if (type == "epoch") {
            if (epoch <= m_lastEpoch)
                return false;
            m_lastEpoch = epoch;
            m_write(withBudget(line));
        } else if (type == "batch") {
            const std::pair place{epoch, numberIn(line, "batch")};
            if (place <= m_lastBatch)
                return false;
            m_lastBatch = place;
            m_write(concat(line, "\n"));
        } else if (type == "oom") {
            m_write(concat(line, "\n"));
        } else if (type == "detail") {
            m_detail = withBudget(line);
        }
        return true;
    }

    /// The new file states the new budget at its start.
    std::string withBudget(std::string_view line) const
    {
        if (m_budget <= 0 || m_budget > std::int64_t{1} << 50 || !fieldIn(line, "budget_bytes").empty())
            return concat(line, "\n");
        return concat(line.substr(0, line.rfind('}')), ",\"budget_bytes\":", m_budget, "}\n");
    }

    const Resumption& m_resumption;
    const std::function<void(std::string_view)>& m_write;
    std::int64_t m_budget = 0;
    std::int64_t m_lastEpoch = 0;
    std::pair<std::int64_t, std::int64_t> m_lastBatch;
    std::string m_detail; ///< Its lines wait here until they are known to be whole.
};

} // namespace

std::string_view fieldIn(std::string_view line, std::string_view key)
{
    const std::string quoted = concat("\"", key, "\":");
    const std::size_t place = line.find(quoted);
    if (place == std::string_view::npos)
        return {};
    line.remove_prefix(std::min(line.find_first_not_of(" \"", place + quoted.size()), line.size()));
    return line.substr(0, line.find_first_of("\",}"));
}

void forEachLine(const std::filesystem::path& path, const std::function<void(std::string_view)>& visit)
{
    if (std::error_code ignored; !is_regular_file(path, ignored))
        return;
    std::ifstream file(path, std::ios::binary);
    for (std::string line; std::getline(file, line);)
        visit(line);
    if (!file.eof())
        throw FileError(concat("cannot read ", path.string(), ": ", std::generic_category().message(errno)));
}

bool startsAsRun(const std::filesystem::path& path)
{
    std::string start(256, '\0');
    if (std::error_code ignored; is_regular_file(path, ignored))
        std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return fieldIn(start, "format") == "astarscope-run";
}

void RunProgress::add(std::string_view line)
{
    const std::string_view type = fieldIn(line, "type");
    if (type == "training") {
        isTraining = true;
    } else if (type == "end") {
        const std::string_view outcome = fieldIn(line, "outcome");
        isWhole = outcome == "done" || (outcome == "out_of_memory" && !isTraining);
    } else if (type != "run") {
        hasBegun = true;
    }
    if (type == "epoch") {
        if (lastEpoch == 0)
            firstEpochSeconds = fieldIn(line, "seconds");
        lastEpoch = std::max(lastEpoch, numberIn(line, "epoch"));
    }
}

RunProgress progressOf(const std::filesystem::path& path)
{
    RunProgress progress;
    forEachLine(path, [&](std::string_view line) { progress.add(line); });
    return progress;
}

std::optional<std::int64_t> copyHistory(const std::filesystem::path& path, const Resumption& resumption,
                                        const std::function<void(std::string_view)>& write)
{
    HistoryCopier copier(resumption, write);
    std::optional<std::int64_t> firstDamaged;
    std::int64_t number = 0;
    forEachLine(path, [&](std::string_view line) {
        ++number;
        if (!copier.add(line) && !firstDamaged)
            firstDamaged = number;
    });
    return firstDamaged;
}

} // namespace astarscope
