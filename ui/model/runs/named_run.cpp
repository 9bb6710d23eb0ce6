#include "ui/model/runs/named_run.h"

#include "ui/common/wording.h"

#include <QDir>

#include <algorithm>

namespace astarscope::ui {
namespace {

qsizetype distinctCount(QStringList names)
{
    names.removeDuplicates();
    return names.size();
}

/// Adds each trait in turn that tells more of the runs apart, and a number if none is enough.
QStringList nameBy(const Runs& runs, QStringList names,
                   std::initializer_list<std::function<std::string(const Run&)>> traits)
{
    for (const auto& trait : traits) {
        QStringList longer = names;
        for (qsizetype index = 0; index < names.size(); ++index)
            longer[index] += textOf(names[index].isEmpty() ? "" : ", ", trait(*runs[index]));
        if (distinctCount(longer) > distinctCount(names))
            names = longer;
    }
    const bool areAmbiguous = distinctCount(names) < names.size();
    for (qsizetype index = 0; index < names.size() && areAmbiguous; ++index)
        names[index] += textOf(names[index].isEmpty() ? "run " : " #", index + 1);
    return names;
}

std::string budgetOf(const Run& run)
{
    return run.start() ? formatBytes(run.start()->budget) : "";
}

/// Such as "seed 0" and "retain-graph". How long it ran tells no trainings apart.
QStringList optionsOf(const Run& training)
{
    QStringList options;
    for (const auto& [key, value] : training.training()->settings) {
        if (value != "false" && key != "epochs")
            options << textOf(key, value == "true" ? "" : " " + value);
    }
    return options;
}

std::string plannerOf(const SearchStart& search)
{
    const double gRatio = search.options.gRatio;
    if (isLearned(search))
        return search.guideWeight ? "guide" : "learned";
    if (!search.heuristic.empty())
        return "own heuristic";
    return gRatio == 0.5 ? "A*" : gRatio == 1 ? "Dijkstra" : gRatio == 0 ? "best-first" : "weighted A*";
}

QStringList nameSearches(const Runs& runs)
{
    const auto ofSearch = [](auto describe) {
        return [describe](const Run& run) { return run.search() ? describe(run.search()->start()) : "…"; };
    };
    using Start = const SearchStart&;
    const auto engineOf = ofSearch([](Start search) { return concat(nameOf(search.options.engine)); });
    if (runs.size() == 1)
        return {runs.front()->search() ? textOf(engineOf(*runs.front())) : "run"};
    return nameBy(
        runs, QStringList(std::ssize(runs), QString()),
        {engineOf, ofSearch(plannerOf), ofSearch([](Start search) { return search.mapName; }),
         ofSearch([](Start search) { return concat(nameOf(search.options.moves)); }),
         ofSearch([](Start search) { return concat("g-ratio ", search.options.gRatio); }),
         ofSearch([](Start search) { return concat(search.loss == Loss::None ? "forward" : "backward"); }),
         ofSearch([](Start search) {
             return search.options.maxSteps ? concat("limit ", *search.options.maxSteps) : "no limit";
         }),
         ofSearch([](Start search) { return concat(search.endpoints.start, " to ", search.endpoints.goal); }),
         budgetOf});
}

QStringList nameTrainings(const Runs& trainings)
{
    if (trainings.size() == 1) {
        const auto& settings = trainings.front()->training()->settings;
        return {settings.contains("encoder") ? textOf(settings.at("encoder")) : "run"};
    }
    QStringList all;
    for (const Run* run : trainings)
        all << optionsOf(*run);
    const auto ownOptions = [&](const Run& run) {
        QStringList options = optionsOf(run);
        options.removeIf([&](const QString& option) { return all.count(option) == std::ssize(trainings); });
        return options.isEmpty() ? "plain" : options.join(", ").toStdString();
    };
    return nameBy(trainings, QStringList(std::ssize(trainings), QString()),
                  {ownOptions, [](const Run& run) { return concat(nameOf(run.training()->engine)); },
                   [](const Run& run) { return run.training()->data; }, budgetOf});
}

/// The first colour is the sparse engine's and the second the dense one's, wherever they are free.
void assignColours(NamedRuns& runs)
{
    const auto isTaken = [&](int colour) { return std::ranges::count(runs, colour, &NamedRun::colour) > 0; };
    for (NamedRun& each : runs) {
        const Run& run = *each.run;
        const bool climbs =
            run.training()
                ? run.training()->engine == Engine::Dense || optionsOf(run).contains("retain-graph")
                : run.search() && run.search()->start().options.engine == Engine::Dense;
        if (!each.colour && !isTaken(climbs ? 1 : 0))
            each.colour = climbs ? 1 : 0;
    }
    for (NamedRun& each : runs) {
        for (int colour = 2; !each.colour; ++colour)
            each.colour = isTaken(colour) ? std::nullopt : std::optional(colour);
    }
}

} // namespace

NamedRuns named(NamedRuns runs)
{
    Runs trainings;
    Runs searches;
    for (const NamedRun& each : runs)
        (each.run->training() ? trainings : searches).push_back(each.run.get());
    QStringList ofTrainings = nameTrainings(trainings);
    QStringList ofSearches = nameSearches(searches);
    for (NamedRun& each : runs) {
        const QString name = (each.run->training() ? ofTrainings : ofSearches).takeFirst();
        if (each.name.isEmpty())
            each.name =
                name.section(',', 0, 0).contains('.') ? name : capitalised(name); // Files keep their names.
    }
    assignColours(runs);
    return runs;
}

QString nameOfProfile(const QString& path, const QStringList& all)
{
    const QFileInfo file(path);
    const auto namesakes = std::ranges::count_if(all, [&](const QString& other) {
        return QFileInfo(other).completeBaseName() == file.completeBaseName();
    });
    const QString folder = namesakes > 1 ? file.absoluteDir().dirName() + '/' : QString();
    return textOf((folder + file.completeBaseName()).toStdString());
}

Runs pointersTo(const NamedRuns& runs)
{
    Runs pointers;
    for (const NamedRun& each : runs)
        pointers.push_back(each.run.get());
    return pointers;
}

} // namespace astarscope::ui
