#include "core/formats/rows_file.h"

#include "core/base/text.h"
#include "core/formats/io/csv_table.h"
#include "core/formats/io/text_file.h"
#include "core/memory/size_rules.h"
#include "core/storage/input_file.h"

#include <algorithm>
#include <array>

namespace astarscope {
namespace {

constexpr std::int64_t mostBytes = 64 * mebibyte;
constexpr std::size_t mostPlanners = 100;

const std::string& fieldOf(const CsvRow& row, const std::string& column)
{
    const auto found = row.fields.find(column);
    if (found == row.fields.end())
        throw InputError(concat("line ", row.line, " has no ", column));
    return found->second;
}

/// Without the apostrophe that keeps a spreadsheet from taking it for a formula.
std::string textIn(const CsvRow& row, const std::string& column)
{
    const std::string& text = fieldOf(row, column);
    return text.starts_with('\'') && text.find_first_of("=+-@") == text.find_first_not_of(' ', 1)
               ? text.substr(1)
               : text;
}

double numberIn(const CsvRow& row, const std::string& column, double least = 0)
{
    std::string text = fieldOf(row, column);
    // A spreadsheet's decimal comma. One before three digits might as well group them.
    if (const std::size_t comma = text.find(',');
        comma != std::string::npos && (text.size() - comma != 4 || text.starts_with("0,")))
        text[comma] = '.';
    const std::optional<double> number = parseNumber(text);
    if (!number || !(*number >= least && *number <= 1e15))
        throw InputError(concat("line ", row.line, ": its ", column, ", '", fieldOf(row, column),
                                "', is not a plain number of at least ", least));
    return *number;
}

std::int32_t countIn(const CsvRow& row, const std::string& column, int least = 0)
{
    std::string_view text = fieldOf(row, column);
    if (text.ends_with(".0")) // As pandas writes one. More zeros might be thousands.
        text.remove_suffix(2);
    const std::optional<std::int64_t> count = parseInteger(text);
    if (!count || *count < least || *count > std::numeric_limits<std::int32_t>::max())
        throw InputError(concat("line ", row.line, ": its ", column, ", '", fieldOf(row, column),
                                "', is not a whole number of at least ", least));
    return static_cast<std::int32_t>(*count);
}

/// A column that the first row fills, all must.
std::optional<double> numberIfAny(const CsvRow& row, const CsvRow& first, const std::string& column)
{
    return first.fields.contains(column) ? std::optional(numberIn(row, column)) : std::nullopt;
}

Task taskOf(const CsvRow& row, const CsvRow& first)
{
    return {.ends = {{countIn(row, "start_x"), countIn(row, "start_y")},
                     {countIn(row, "goal_x"), countIn(row, "goal_y")}},
            .shortestLength = numberIn(row, "shortest_length"),
            .leastCost =
                first.fields.contains("cost") ? std::optional(numberIn(row, "least_cost")) : std::nullopt};
}

Answer answerOf(const CsvRow& row, const CsvRow& first)
{
    Answer answer{.steps = countIn(row, "steps", 1),
                  .coarseNodes = countIn(row, "coarse_nodes"),
                  .length = numberIn(row, "length"),
                  .networkSeconds = numberIn(row, "network_seconds"),
                  .querySeconds = numberIn(row, "query_seconds"),
                  .cost = numberIfAny(row, first, "cost")};
    for (const Score* score : scores::all) {
        if (const auto value =
                score->ofPath ? numberIfAny(row, first, std::string(score->key)) : std::nullopt)
            answer.measures[score->key] = *value;
    }
    return answer;
}

PlannerResult plannerNamed(const std::string& name)
{
    constexpr std::string_view weighted = "Weighted A*, ";
    if (name == "A*")
        return {name};
    if (name == "Best-first")
        return {name, PlannerKind::BestFirst, nullptr, 0};
    if (const auto ratio =
            name.starts_with(weighted) ? parseNumber(name.substr(weighted.size())) : std::nullopt;
        ratio >= 0.0 && ratio <= 1.0)
        return {name, PlannerKind::Weighted, nullptr, *ratio};
    return {name, name.ends_with(", untrained") ? PlannerKind::Untrained : PlannerKind::Model};
}

/// The rows of one problem.
using Rows = std::vector<const CsvRow*>;

std::vector<PlannerResult> plannersOf(const Rows& rows)
{
    if (rows.size() > mostPlanners)
        throw InputError(concat("a problem has ", rows.size(), " rows, and at most ", mostPlanners,
                                " planners can be compared"));
    std::vector<PlannerResult> planners;
    for (const CsvRow* row : rows)
        planners.push_back(plannerNamed(textIn(*row, "planner")));
    if (std::ranges::count(planners, PlannerKind::Plain, &PlannerResult::kind) != 1)
        throw InputError("each problem needs one row for the planner A*, by which the others are scored");
    std::ranges::stable_sort(planners, {}, &PlannerResult::kind);
    return planners;
}

void addAnswers(std::vector<PlannerResult>& planners, std::int32_t problem, Rows rows, const CsvRow& first)
{
    const CsvRow& leader = *rows.front();
    for (PlannerResult& planner : planners) {
        const auto own =
            std::ranges::find(rows, planner.name, [](const CsvRow* row) { return textIn(*row, "planner"); });
        if (own == rows.end())
            throw InputError(concat("problem ", problem, " has no row for ", planner.name));
        if (taskOf(**own, first).ends != taskOf(leader, first).ends ||
            fieldOf(**own, "map") != fieldOf(leader, "map"))
            throw InputError(concat("lines ", leader.line, " and ", (*own)->line, " give problem ", problem,
                                    " different maps or ends"));
        planner.answers.back().push_back(answerOf(**own, first));
        rows.erase(own);
    }
    if (!rows.empty())
        throw InputError(concat("line ", rows.front()->line,
                                " repeats a planner, or has one that the first "
                                "problem lacks"));
}

Comparison comparisonOf(const std::vector<CsvRow>& rows)
{
    std::map<std::int32_t, Rows> problems;
    for (const CsvRow& row : rows)
        problems[countIn(row, "problem")].push_back(&row);
    if (problems.empty())
        throw InputError("it has no rows");

    const auto examples = std::make_shared<std::vector<Example>>();
    examples->reserve(problems.size()); // The tasks point into them.
    Comparison result{.examples = examples, .planners = plannersOf(problems.begin()->second)};
    for (const auto& [problem, own] : problems) {
        if (const std::string map = textIn(*own.front(), "map");
            examples->empty() || examples->back().name != map) {
            examples->push_back({map});
            result.tasks.emplace_back();
            for (PlannerResult& planner : result.planners)
                planner.answers.emplace_back();
        }
        result.tasks.back().push_back(taskOf(*own.front(), rows.front()));
        result.tasks.back().back().example = &examples->back();
        addAnswers(result.planners, problem, own, rows.front());
    }
    return result;
}

} // namespace

bool looksLikeRowsFile(const std::filesystem::path& path)
{
    if (const std::string extension = extensionOf(path);
        (extension != ".csv" && extension != ".tsv" && extension != ".txt") || !isFile(path))
        return false;
    std::string start;
    try {
        start = lowerCase(decodeText(readFileStart(path, 1024)));
    } catch (const Error&) {
        return false; // Whoever reads it next says why it cannot be.
    }

    // Any two, so that a file which has lost a column is told which.
    const std::array columns{"planner", "steps", "shortest_length", "query_seconds"};
    return std::ranges::count_if(
               columns, [&](const char* name) { return start.find(name) != std::string::npos; }) >= 2;
}

Comparison readRowsFile(const std::filesystem::path& path, const std::stop_token& stop)
{
    Comparison result =
        namingFile(path, [&] { return comparisonOf(parseCsvTable(readFile(path, mostBytes), "planner")); });
    result.score(stop);
    return result;
}

} // namespace astarscope
