#include "ui/model/comparison/compare_control.h"

#include "core/formats/rows_file.h"
#include "core/jobs/search_job.h"
#include "ui/common/notices.h"
#include "ui/common/wording.h"
#include "ui/model/comparison/compare_inputs.h"
#include "ui/model/comparison/standings.h"
#include "ui/model/inputs/bundled.h"
#include "ui/model/jobs/run_tasks.h"
#include "ui/model/runs/run_feed.h"
#include "ui/model/settings/settings_store.h"

#include <algorithm>

namespace astarscope::ui {
namespace {

/// Plain A*, and then the planner in focus and the models, as far as there are views for them. Weighted A*
/// fills the fourth, which would be blank.
std::vector<int> plannersToShow(const Comparison& comparison, int inFocus)
{
    constexpr std::size_t mostMaps = 4;
    std::vector<int> planners{static_cast<int>(&comparison.plain() - comparison.planners.data())};
    if (inFocus != planners.front())
        planners.push_back(inFocus);
    for (int index = 0; comparison.planners[index].kind == PlannerKind::Model && planners.size() < mostMaps;
         ++index) {
        if (index != inFocus)
            planners.push_back(index);
    }
    if (const std::vector<int> usual = tableOfPlanners(comparison, {}).planners; planners.size() == 3) {
        const auto weighted = std::ranges::find(usual, PlannerKind::Weighted,
                                                [&](int index) { return comparison.planners[index].kind; });
        if (weighted != usual.end() && *weighted != inFocus)
            planners.push_back(*weighted);
    }
    return planners;
}

std::string describe(const Comparison& result, const std::optional<CompareChoices>& choices)
{
    constexpr std::array<std::string_view, 4> maps{"test map", "validation map", "training map", "map"};
    const Split split = choices && choices->hasSplits() ? choices->split : Split::All;
    return concat("Means over ", counted(result.problems(), "problem"), " on ",
                  counted(std::ssize(result.tasks), maps.at(static_cast<std::size_t>(split))),
                  choices ? concat(", ", nameOf(result.moves), " moves") : "", ", with paired 95% intervals");
}

} // namespace

CompareControl::CompareControl(SettingsStore& settings, Notices& notices)
    : m_settings(settings), m_notices(notices)
{
    connect(&m_comparing, &TaskGroup::busyChanged, this, &JobControl::runningChanged);
}

void CompareControl::change(const std::function<void(CompareChoices&)>& edit)
{
    CompareChoices choices = m_choices;
    edit(choices);
    if (std::exchange(m_choices, choices) != choices)
        emit choicesChanged();
}

void CompareControl::run()
{
    if (!m_settings.collectEdits())
        return;
    m_percentDone.reset();
    m_comparing.replace([this, choices = m_choices, settings = m_settings.get()](const TaskLink& link) {
        QStringList warnings;
        const ComparisonJob job = readComparisonJob(choices, link, warnings);
        JobDevice place(settings);
        int shown = -1;
        const auto showProgress = [&](double share) {
            if (const int percent = static_cast<int>(100 * share); std::exchange(shown, percent) != percent)
                link.post([this, percent] {
                    m_percentDone = percent;
                    emit progressed();
                });
        };
        std::optional<Comparison> result =
            runComparison(job, place.device, place.allocator, link.stop(), showProgress);
        link.throwIfStopped();
        for (std::vector<Task>& tasks : result->tasks) {
            for (Task& task : tasks) // A new name copies the result.
                task.target = std::vector<std::int32_t>();
        }
        link.post([=, this, kept = std::make_shared<const Comparison>(std::move(*result))] {
            adopt(kept, choices, choices.data);
            if (!warnings.isEmpty())
                emit m_notices.warned(warnings);
        });
    });
    emit progressed();
}

void CompareControl::openRows(const QString& path)
{
    m_percentDone.reset();
    m_comparing.replace([this, file = toPath(path)](const TaskLink& link) {
        const auto result = std::make_shared<const Comparison>(readRowsFile(file, link.stop()));
        link.throwIfStopped();
        link.post([=, this] { adopt(result, std::nullopt, file); });
    });
    emit progressed();
}

void CompareControl::retry(int /*index*/, const Settings& settings)
{
    m_settings.change([&](Settings& own) { own.budget = settings.budget; });
    run();
}

void CompareControl::stop()
{
    m_comparing.abandon();
    JobControl::stop();
}

void CompareControl::adopt(std::shared_ptr<const Comparison> result, std::optional<CompareChoices> choices,
                           const std::string& source)
{
    m_result = std::move(result);
    m_choicesOfResult = std::move(choices);
    m_title = titleOfData(source);
    m_description = textOf(describe(*m_result, m_choicesOfResult));
    m_planner = 0;
    makeWayForNewRuns();
    session().removePinned();
    session().reset(0, Session::Start::AtEnd, true);
    emit resultChanged();
}

void CompareControl::renameModels(const QStringList& names)
{
    if (!m_result || std::ranges::all_of(names, &QString::isEmpty))
        return;
    const bool areOfForm = m_choicesOfResult == m_choices;
    const NamedRuns old = modelsOf(*m_result);
    m_result = std::make_shared<const Comparison>(ui::renamed(*m_result, names));
    for (int model = 0; model < names.size(); ++model) {
        const std::string& name = m_result->planners[model].name;
        if (m_choicesOfResult)
            m_choicesOfResult->models.at(model).name = name;
        for (int index = 0; index < std::ssize(session().entries()); ++index) {
            if (session().namedRuns()[index].colour == old[model].colour)
                session().rename(index, textOf(name));
        }
    }
    if (areOfForm)
        change([this](CompareChoices& choices) { choices = *m_choicesOfResult; });
    emit renamed();
}

void CompareControl::setPlanner(int planner)
{
    if (std::exchange(m_planner, planner) != planner)
        emit plannerChanged();
}

void CompareControl::showProblem(const ProblemPlace& place)
{
    const Task& task = m_result->tasks.at(place.map).at(place.task);
    const std::vector<int> planners = plannersToShow(*m_result, m_planner);
    if (isFromRows()) {
        sessionTasks().replace([=, this, rows = m_result, choices = m_choices](const TaskLink& link) {
            link.post([=, this, found = findProblemOfRows(*rows, task, planners, choices, link)] {
                search(found, place);
                if (std::ranges::count(found.planners, m_planner) == 0)
                    emit m_notices.warned(
                        {textOf("the form has no model named ", rows->planners[m_planner].name,
                                ", so its map is left out")});
            });
        });
        return;
    }
    ProblemToShow shown{{task.example->name, {m_result->examples, &task.example->grid()}, task.ends},
                        m_result->moves,
                        planners};
    if (task.example->grid().picture)
        shown.problem.demonstration =
            std::make_shared<const std::vector<std::int32_t>>(task.example->demonstration);
    for (const int planner : planners)
        shown.models.push_back(m_result->planners[planner].model);
    search(shown, place);
}

void CompareControl::search(const ProblemToShow& shown, const ProblemPlace& place)
{
    if (!session().entries().empty()) // The first problem's searches leave the comparison's warnings on show.
        makeWayForNewRuns();
    const auto count = static_cast<int>(shown.planners.size());
    const std::vector<RunId> ids = session().reset(count, Session::Start::AtEnd, true);
    const int first = static_cast<int>(session().entries().size()) - count;
    for (int index = 0; index < count; ++index) {
        const PlannerResult& planner = m_result->planners[shown.planners[index]];
        session().rename(first + index, textOf(planner.name),
                         colourOfPlanner(*m_result, shown.planners[index]));
        const std::shared_ptr<const Model>& model = shown.models[index];
        const double gRatio = isFromRows() && model ? model->gRatio() : planner.gRatio;
        const auto expected =
            isFromRows() ? std::optional(planner.answers[place.map][place.task].steps) : std::nullopt;
        sessionTasks().start([=, this, id = ids[index], name = planner.name, type = planner.type,
                              problem = shown.problem, moves = shown.moves,
                              settings = m_settings.get()](const TaskLink& link) {
            SearchJob job = SearchPlan{problem, {.moves = moves, .gRatio = gRatio}, Loss::None, model}.job();
            job.planner = type;
            if (!model) // As it was scored: without a picture's true costs.
                job.search.map.costs.clear();
            JobDevice place(settings);
            RunFeed feed(link, session(), id, true);
            const auto sink = [&](std::vector<Record> records) { feed.push(std::move(records)); };
            const SearchResult found = runSearchJob(job, place.device, place.allocator, sink, link.stop());
            if (expected && found.outcome == Outcome::Done && found.trace.steps() != *expected)
                link.post(
                    [this, warning = textOf(name, " takes ", counted(found.trace.steps(), "step"),
                                            " here and ", groupDigits(*expected),
                                            " in the rows, which another model or other settings made")] {
                        emit m_notices.warned({warning});
                    });
        });
    }
    session().setFocus(first + std::min(1, count - 1));
}

} // namespace astarscope::ui
