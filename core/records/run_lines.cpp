#include "core/records/run_lines.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/records/json_line.h"
#include "core/records/record_parser.h"
#include "core/records/run.h"

#include <algorithm>
#include <fstream>
#include <utility>

namespace astarscope {
namespace {

/// Checks a training's records as reading them would, but forgets each search once it has ended.
class RecordCheck {
public:
    bool operator()(std::string_view line)
    {
        try {
            if (std::optional<Record> record = parseRecord(line)) {
                if (std::holds_alternative<KeptSearchStart>(*record) ||
                    std::holds_alternative<BatchEnd>(*record) || std::holds_alternative<EpochEnd>(*record))
                    m_run = emptyTraining();
                m_run.append(std::move(*record));
            }
            return true;
        } catch (const InputError&) {
            m_run = emptyTraining();
            return false;
        }
    }

private:
    static Run emptyTraining()
    {
        Run run;
        run.append(RunStart{});
        run.append(TrainingStart{});
        return run;
    }

    Run m_run = emptyTraining();
};

class HistoryCopier {
public:
    HistoryCopier(const Resumption& resumption, const std::function<void(std::string_view)>& write)
        : m_resumption(resumption), m_write(write)
    {
    }

    /// False for a damaged line.
    bool add(std::string_view line)
    {
        const RecordHead head = headOf(line);
        const std::string_view type = head.type;
        if (type == "run")
            m_budget = head.budget;
        if (isDone() || trimmed(line).empty() || type == "run" || type == "training" || type == "end")
            return true;

        const bool standsAlone = type == "batch" || type == "epoch" || type == "detail";
        const bool endsAKeptSearchEarly = standsAlone && !m_detail.empty();
        const bool isSound = m_isSound(line);
        if (standsAlone || !isSound)
            m_detail.clear();
        if (!isSound)
            return false;
        if (m_detail.empty())
            return addOutsideKeptSearch(line, head) && !endsAKeptSearchEarly;
        m_detail.append(line).push_back('\n');
        if (type == "detail_end")
            m_write(std::exchange(m_detail, {}));
        return true;
    }

private:
    bool isDone() const
    {
        return m_lastEpoch == m_resumption.afterEpoch &&
               (m_resumption.afterBatch == 0 ||
                m_lastBatch >= std::pair(m_lastEpoch + 1, m_resumption.afterBatch));
    }

    bool addOutsideKeptSearch(std::string_view line, const RecordHead& head)
    {
        const std::string_view type = head.type;
        const std::int64_t epoch = head.epoch;
        // A wrong digit must not make all that follows look out of order.
        const std::int64_t reached = std::max(m_lastEpoch, m_lastBatch.first);
        if (type == "epoch" ? reached > m_lastEpoch && epoch > reached
                            : type == "batch" && reached > 0 && epoch > reached + 1)
            return false;
        const bool isResumedBatch =
            type == "batch" && epoch == m_resumption.afterEpoch + 1 && head.batch <= m_resumption.afterBatch;
        if (epoch > m_resumption.afterEpoch && !isResumedBatch)
            return true;
        if (type == "epoch") {
            if (epoch <= m_lastEpoch)
                return false;
            m_lastEpoch = epoch;
            m_write(withBudget(line, head));
        } else if (type == "batch") {
            const std::pair place{epoch, head.batch};
            if (place <= m_lastBatch)
                return false;
            m_lastBatch = place;
            m_write(concat(line, "\n"));
        } else if (type == "oom") {
            m_write(concat(line, "\n"));
        } else if (type == "detail") {
            m_detail = withBudget(line, head);
        }
        return true;
    }

    /// The new file states the new budget at its start.
    std::string withBudget(std::string_view line, const RecordHead& head) const
    {
        if (m_budget <= 0 || m_budget > std::int64_t{1} << 50 || head.budget != 0)
            return concat(line, "\n");
        return concat(line.substr(0, line.rfind('}')), ",\"budget_bytes\":", m_budget, "}\n");
    }

    const Resumption& m_resumption;
    const std::function<void(std::string_view)>& m_write;
    RecordCheck m_isSound;
    std::int64_t m_budget = 0;
    std::int64_t m_lastEpoch = 0;
    std::pair<std::int64_t, std::int64_t> m_lastBatch;
    std::string m_detail; ///< Its lines wait here until they are known to be whole.
};

} // namespace

RecordHead headOf(std::string_view line)
{
    // These are most of a file, and the rest of them says nothing of their place.
    const JsonLine object(line, [](const JsonLine::Member& member) {
        return member.first == "type" &&
               (member.second == "memory" || member.second == "steps" || member.second == "search");
    });
    const auto text = [&](std::string_view key) {
        const nlohmann::json* const value = object.find(key);
        return value && value->is_string() ? value->get<std::string>() : "";
    };
    const auto count = [&](std::string_view key) {
        const nlohmann::json* const value = object.find(key);
        return value && value->is_number_integer() ? value->get<std::int64_t>() : 0;
    };
    const nlohmann::json* const seconds = object.find("seconds");
    return {.type = text("type"),
            .format = text("format"),
            .outcome = text("outcome"),
            .epoch = count("epoch"),
            .batch = count("batch"),
            .budget = count("budget_bytes"),
            .seconds = seconds && seconds->is_number() ? seconds->get<double>() : 0};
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
    return headOf(start).format == "astarscope-run";
}

void RunProgress::add(const RecordHead& head)
{
    const std::string_view type = head.type;
    if (type == "training") {
        isTraining = true;
    } else if (type == "end") {
        isWhole = head.outcome == "done" || (head.outcome == "out_of_memory" && !isTraining);
    } else if (type != "run") {
        hasBegun = true;
    }
    if (type == "epoch") {
        if (lastEpoch == 0)
            firstEpochSeconds = head.seconds;
        lastEpoch = std::max(lastEpoch, head.epoch);
    }
}

RunProgress progressOf(const std::filesystem::path& path)
{
    RunProgress progress;
    forEachLine(path, [&](std::string_view line) { progress.add(headOf(line)); });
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
