#include "core/training/solver.h"

#include "core/base/stopwatch.h"
#include "core/device/thread_pool.h"
#include "core/maps/demonstration.h"
#include "core/networks/encoded_maps.h"
#include "core/training/losses/distance.h"
#include "core/training/losses/loss_plan.h"

namespace astarscope {
namespace {

/// Notes each task's coarse nodes in its answer.
Buffer<float> heuristicsFor(std::span<const Task> tasks, const EncodedMaps& encoded, const SearchSite& site,
                            std::span<Answer> answers)
{
    const std::size_t cells = tasks.front().example->grid().cells.size();
    Buffer<float> heuristics(site.allocator(), tasks.size() * cells, Owner::Maps);
    fillOnHost(site.device(), heuristics, [&](float* values) {
        site.hostThreads().forEach(static_cast<int>(tasks.size()), [&](std::size_t index) {
            const auto [start, goal] = tasks[index].ends;
            const GuidedMap& guided = encoded.maps().front();
            const GraphDistances coarse = guided.searchFrom(goal, start);
            guided.writeHeuristic(coarse, goal, guideWeight(guided.graph().size()), values + index * cells);
            answers[index].coarseNodes = static_cast<std::int32_t>(coarse.order().size());
        });
    });
    return heuristics;
}

void measurePath(const Search& search, int index, const Task& task, Moves moves, Answer& answer)
{
    answer.length = std::numeric_limits<double>::infinity();
    if (search.status(index) != SearchStatus::Found)
        return;
    const OccupancyMap& map = task.example->grid();
    const std::vector<Point> path = search.trace(index).pathAtStep(search.steps(index), map.size);
    answer.length = moves == Moves::Moore ? static_cast<double>(path.size() - 1) : pathLength(path);
    if (task.leastCost)
        answer.cost = trueCostOf(path, map, moves);
    if (map.picture)
        answer.chamfer = chamferDistance(cellsOf(path, map.size), wholeTargetOf(task), map.size);
}

} // namespace

Solver::Solver(const SearchSite& site, Moves moves, Splitter splitter)
    : m_site(site), m_moves(moves), m_splitter(std::move(splitter))
{
}

std::vector<Answer> Solver::solve(std::span<const Task> tasks, const Planner& planner, const GoesOn& goesOn)
{
    const bool isGuide = planner.encoder && planner.encoder->architecture().kind == EncoderKind::Guide;
    return isGuide ? solveWithGuide(tasks, planner, goesOn) : solveInChunks(tasks, planner, goesOn);
}

std::vector<Answer> Solver::solveInChunks(std::span<const Task> tasks, const Planner& planner,
                                          const GoesOn& goesOn, const EncodedMaps* encoded)
{
    bool hasStopped = false;
    return m_splitter.map(tasks, [&](std::span<const Task> chunk) {
        hasStopped = hasStopped || !goesOn(static_cast<double>(chunk.data() - tasks.data()) /
                                           static_cast<double>(tasks.size()));
        return hasStopped ? std::vector<Answer>() : solveAtOnce(chunk, planner, encoded);
    });
}

std::vector<Answer> Solver::solveWithGuide(std::span<const Task> tasks, const Planner& planner,
                                           const GoesOn& goesOn)
{
    const OccupancyMap& map = tasks.front().example->grid();
    const std::vector<std::uint8_t> passable = map.passableMask();
    m_site.jobAllocator().markStep(Phase::EncoderForward, 0);
    const Stopwatch stopwatch;
    const EncoderPass pass = runGuide(*planner.encoder, map.size, passable);
    const EncodedMaps encoded(m_site.jobDevice(), pass, map.size, passable, m_moves);
    const double seconds = stopwatch.seconds();

    std::vector<Answer> answers = solveInChunks(tasks, {.gRatio = planner.gRatio}, goesOn, &encoded);
    std::optional<double> loss;
    if (Random random(0); planner.loss == LossKind::Distance && !encoded.maps().empty())
        loss = distanceLoss(encoded.maps().front(), map, tasks.front().ends.goal, random);
    for (Answer& answer : answers) {
        answer.networkSeconds = seconds;
        answer.loss = loss.value_or(answer.loss);
    }
    return answers;
}

std::vector<Answer> Solver::solveAtOnce(std::span<const Task> tasks, const Planner& planner,
                                        const EncodedMaps* encoded) const
{
    Allocator& allocator = m_site.jobAllocator();
    allocator.markStep(Phase::Setup, 0);
    const auto passable = toDevice(m_site.jobDevice(), allocator, passableOf(tasks), Owner::Maps);
    const auto pictures = planner.encoder
                              ? toDevice(m_site.jobDevice(), allocator, picturesOf(tasks), Owner::Maps)
                              : Buffer<std::uint8_t>();
    allocator.markStep(Phase::EncoderForward, 0);
    const Stopwatch stopwatch;
    const EncoderPass pass =
        planner.encoder ? planner.encoder->forward(problemsOf(tasks, passable.data(), pictures.data()),
                                                   EncoderMode::Inference)
                        : EncoderPass();
    m_site.jobDevice().synchronize();
    const double networkSeconds = planner.encoder ? stopwatch.seconds() : 0;

    std::vector<Answer> answers(tasks.size());
    PlacedProblems placed(m_site, tasks, passable.data(), pass.costs());
    const Buffer<float> heuristics =
        encoded ? heuristicsFor(tasks, *encoded, m_site, answers) : Buffer<float>();
    placed.problems.heuristic = heuristics.data();
    Search search(m_site.device(), m_site.allocator(), placed.problems,
                  {.moves = m_moves, .gRatio = planner.gRatio});
    search.finish();
    const double querySeconds = stopwatch.seconds() - networkSeconds;

    const double meanLoss = planFor(planner.loss).measure(m_site, tasks, search);
    for (int index = 0; index < std::ssize(tasks); ++index) {
        Answer& answer = answers[index];
        answer.steps = search.steps(index);
        measurePath(search, index, tasks[index], m_moves, answer);
        answer.loss = meanLoss;
        answer.networkSeconds = networkSeconds / static_cast<double>(tasks.size());
        answer.querySeconds = querySeconds / static_cast<double>(tasks.size());
    }
    return answers;
}

} // namespace astarscope
