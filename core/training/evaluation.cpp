#include "core/training/evaluation.h"

#include <cmath>
#include <numeric>

#include "core/training/losses/loss_plan.h"

namespace astarscope {
namespace {

double meanOf(const std::vector<double>& values)
{
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Estimate estimate(const std::vector<double>& values)
{
    constexpr std::size_t resamples = 1000;
    Random random(0);
    std::vector<double> resample(values.size());
    std::vector<double> means(resamples);
    for (double& mean : means) {
        std::generate(resample.begin(), resample.end(),
                      [&] { return values[random.between(0, static_cast<int>(values.size()) - 1)]; });
        mean = meanOf(resample);
    }
    std::sort(means.begin(), means.end());
    return {meanOf(values), means[resamples / 40], means[resamples - 1 - resamples / 40]};
}

} // namespace

Evaluation::Evaluation(const SearchSite& site, std::span<const Example> examples, Moves moves,
                       int startsPerMap, Splitter::Listener onSplit, bool joinsRows)
    : m_site(site), m_moves(moves), m_splitter(startsPerMap, std::move(onSplit))
{
    Random random(0);
    std::map<const OccupancyMap*, std::size_t> numbers;
    for (const Example& example : examples) {
        const auto [entry, isNew] = numbers.try_emplace(&example.grid(), m_tasks.size());
        std::ranges::move(
            drawEvaluationTasks(example, moves, startsPerMap, random),
            std::back_inserter(isNew || !joinsRows ? m_tasks.emplace_back() : m_tasks[entry->second]));
    }
}

SearchSample Evaluation::sample() const
{
    const std::span tasks(m_tasks.at(0));
    return sampleOf(tasks.first(std::min(tasks.size(), m_splitter.chunk())), {.moves = m_moves});
}

std::optional<Scores> Evaluation::score(const Planner& planner, const std::stop_token& stop,
                                        const std::function<void(double)>& showProgress)
{
    std::vector<double> opt;
    std::vector<double> exp;
    std::vector<double> hmean;
    std::vector<double> lengthRatio;
    std::vector<double> steps;
    Scores scores;
    for (std::size_t map = 0; map < m_tasks.size(); ++map) {
        if (stop.stop_requested())
            return std::nullopt;
        if (showProgress)
            showProgress(static_cast<double>(map) / static_cast<double>(m_tasks.size()));
        const std::vector<Task>& tasks = m_tasks[map];
        if (map == m_plain.size())
            m_plain.push_back(solve(tasks, {}));
        const std::vector<Answer> answers = solve(tasks, planner);

        const double share = 1 / static_cast<double>(tasks.size());
        for (std::vector<double>* values : {&opt, &exp, &lengthRatio})
            values->push_back(0);
        for (std::size_t index = 0; index < tasks.size(); ++index) {
            const Answer& answer = answers[index];
            steps.push_back(answer.steps);
            const double shortest = tasks[index].shortestLength;
            opt.back() += answer.length <= shortest + 1e-6 ? 100 : 0;
            exp.back() += 100 * share * std::max(0.0, 1 - answer.steps / m_plain[map][index].steps);
            lengthRatio.back() += share * (shortest > 0 ? answer.length / shortest : 1);
            scores.loss += share * answer.loss / static_cast<double>(m_tasks.size());
            scores.steps += share * answer.steps / static_cast<double>(m_tasks.size());
        }
        opt.back() /= static_cast<double>(tasks.size()); // Only now, so that all of them make exactly 100.
        hmean.push_back(opt.back() * exp.back() > 0 ? 2 * opt.back() * exp.back() / (opt.back() + exp.back())
                                                    : 0);
    }
    std::sort(steps.begin(), steps.end());
    scores.medianSteps = std::llround(steps.at(steps.size() / 2));
    scores.opt = estimate(opt);
    scores.exp = estimate(exp);
    scores.hmean = estimate(hmean);
    scores.lengthRatio = estimate(lengthRatio);
    return scores;
}

std::vector<Evaluation::Answer> Evaluation::solve(std::span<const Task> tasks, const Planner& planner)
{
    return m_splitter.map(tasks, [&](std::span<const Task> chunk) { return solveAtOnce(chunk, planner); });
}

std::vector<Evaluation::Answer> Evaluation::solveAtOnce(std::span<const Task> tasks,
                                                        const Planner& planner) const
{
    Allocator& allocator = m_site.jobAllocator();
    allocator.markStep(Phase::Setup, 0);
    const auto passable = toDevice(m_site.jobDevice(), allocator, passableOf(tasks), Owner::Maps);
    allocator.markStep(Phase::EncoderForward, 0);
    const EncoderPass pass =
        planner.encoder ? planner.encoder->forward(problemsOf(tasks, passable.data()), EncoderMode::Inference)
                        : EncoderPass();
    const PlacedProblems placed(m_site, tasks, passable.data(), pass.costs());
    Search search(m_site.device(), m_site.allocator(), placed.problems,
                  {.moves = m_moves, .gRatio = planner.gRatio});
    search.finish();
    const double meanLoss = planFor(planner.loss).measure(m_site, tasks, search);

    std::vector<Answer> answers;
    for (int index = 0; index < std::ssize(tasks); ++index) {
        const Trace trace = search.trace(index);
        const std::vector<Point> path = trace.pathAtStep(trace.steps(), placed.problems.size);
        const double length =
            m_moves == Moves::Moore ? static_cast<double>(path.size() - 1) : pathLength(path);
        answers.push_back({static_cast<double>(trace.steps()), length, meanLoss});
    }
    return answers;
}

} // namespace astarscope
