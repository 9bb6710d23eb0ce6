#include "core/planners/solving/solver.h"

#include "core/base/stopwatch.h"
#include "core/device/phantom_device.h"
#include "core/search/backward_pass.h"

#include <limits>

namespace astarscope {

std::pair<double, Buffer<float>> historyLoss(const SearchSite& site, std::span<const Task> tasks,
                                             const Search& search)
{
    const auto targets = toDevice(site.device(), site.allocator(), targetsOf(tasks), Owner::Maps);
    const Buffer<std::uint8_t> histories(site.allocator(), targets.size(), Owner::Maps);
    Buffer<float> byHistory(site.allocator(), targets.size(), Owner::Maps);
    search.writeHistories(histories.data());
    return {l1Loss(site.device(), site.allocator(), histories.data(), targets.data(), targets.size(),
                   byHistory.data(), static_cast<double>(tasks.size())),
            std::move(byHistory)};
}

Solver::Solver(const SearchSite& site, Moves moves, Splitter splitter, Measuring measuring)
    : m_site(site), m_moves(moves), m_splitter(std::move(splitter)), m_measuring(measuring)
{
}

std::vector<Answer> Solver::solve(std::span<const Task> tasks, const Planner& planner,
                                  const ShouldContinue& shouldContinue)
{
    m_site.jobAllocator().markStep(Phase::EncoderForward, 0);
    const Steering steering =
        planner.onMap ? planner.onMap({m_site, tasks.front().example->grid(), m_moves}) : Steering();

    bool hasStopped = false;
    std::vector<Answer> answers;
    m_splitter.forEachChunk(tasks, [&](std::span<const Task> chunk) {
        hasStopped = hasStopped ||
                     !shouldContinue(static_cast<double>(answers.size()) / static_cast<double>(tasks.size()));
        if (!hasStopped)
            std::ranges::move(solveAtOnce(chunk, steering, planner.gRatio), std::back_inserter(answers));
    });
    if (m_measuring.lossOfMap) {
        const double loss = m_measuring.lossOfMap(steering, tasks.front());
        for (Answer& answer : answers)
            answer.loss = loss;
    }
    return answers;
}

std::vector<Answer> Solver::solveAtOnce(std::span<const Task> tasks, const Steering& steering,
                                        double gRatio) const
{
    std::vector<Answer> answers(tasks.size());
    const Query query{m_site, tasks, answers};
    Allocator& allocator = m_site.jobAllocator();
    allocator.markStep(Phase::Setup, 0);
    const auto passable = toDevice(m_site.jobDevice(), allocator, passableOf(tasks), Owner::Maps);

    allocator.markStep(Phase::EncoderForward, 0);
    const Stopwatch stopwatch;
    const std::shared_ptr<const float> costs =
        steering.costs ? steering.costs(query, passable.data()) : nullptr;
    m_site.jobDevice().synchronize();
    const double networkSeconds = steering.costs ? stopwatch.seconds() : 0;

    PlacedProblems placed(m_site, tasks, passable.data(), costs.get());
    const Buffer<float> heuristics(m_site.allocator(), steering.heuristics ? passable.size() : 0,
                                   Owner::Maps);
    if (steering.heuristics)
        fillOnHost(m_site.device(), heuristics,
                   [&](float* estimates) { steering.heuristics(query, estimates); });
    placed.problems.heuristic = heuristics.data();
    Search search(m_site.device(), m_site.allocator(), placed.problems, {.moves = m_moves, .gRatio = gRatio});
    search.finish();
    const double querySeconds = stopwatch.seconds() - networkSeconds;

    const double loss = m_measuring.lossOfSearch ? m_measuring.lossOfSearch(m_site, tasks, search) : 0;
    for (int index = 0; index < std::ssize(tasks); ++index) {
        Answer& answer = answers[index];
        answer.steps = search.steps(index);
        measurePath(search, index, tasks[index], answer);
        answer.loss = loss;
        // A network that gives heuristics has noted its own time, which is no part of the query.
        answer.querySeconds = querySeconds / static_cast<double>(tasks.size()) - answer.networkSeconds;
        answer.networkSeconds += steering.seconds + networkSeconds / static_cast<double>(tasks.size());
    }
    return answers;
}

void Solver::measurePath(const Search& search, int index, const Task& task, Answer& answer) const
{
    answer.length = std::numeric_limits<double>::infinity();
    if (search.status(index) != SearchStatus::Found)
        return;
    const OccupancyMap& map = task.example->grid();
    const std::vector<Point> path = search.trace(index).pathAtStep(search.steps(index), map.size);
    answer.length = m_moves == Moves::Moore ? static_cast<double>(path.size() - 1) : pathLength(path);
    if (task.leastCost)
        answer.cost = trueCostOf(path, map, m_moves);
    if (m_measuring.ofPath)
        m_measuring.ofPath(path, task, answer);
}

void fillOnHost(Device& device, const Buffer<float>& buffer, const std::function<void(float*)>& write)
{
    if (dynamic_cast<const PhantomDevice*>(&device))
        return;
    if (device.info().kind == DeviceKind::Cpu)
        return write(buffer.data());
    std::vector<float> values(buffer.size());
    write(values.data());
    device.upload(buffer.data(), values.data(), buffer.bytes());
}

} // namespace astarscope
