#include "tests/search/reference.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace astarscope::test {
namespace {

/// The cells that one move reaches, with the move's length.
std::vector<std::pair<int, double>> movesFrom(int cell, GridSize size,
                                              const std::vector<std::uint8_t>& passable, Moves moves)
{
    const Point here = size.pointAt(cell);
    const auto isFree = [&](int x, int y) {
        return size.contains({x, y}) && passable[size.indexOf({x, y})] != 0;
    };
    std::vector<std::pair<int, double>> reached;
    for (int y = here.y - 1; y <= here.y + 1; ++y) {
        for (int x = here.x - 1; x <= here.x + 1; ++x) {
            if (Point{x, y} == here || !isFree(x, y))
                continue;
            if (x == here.x || y == here.y || moves == Moves::Moore)
                reached.emplace_back(size.indexOf({x, y}), 1);
            else if (moves == Moves::Octile && isFree(x, here.y) && isFree(here.x, y))
                reached.emplace_back(size.indexOf({x, y}), std::sqrt(2.0));
        }
    }
    return reached;
}

double heuristic(Point cell, Point goal, Moves moves)
{
    const double dx = std::abs(cell.x - goal.x);
    const double dy = std::abs(cell.y - goal.y);
    if (moves == Moves::Four)
        return dx + dy;
    return std::max(dx, dy) + (moves == Moves::Moore ? 0.001 * std::sqrt(dx * dx + dy * dy)
                                                     : (std::sqrt(2.0) - 1) * std::min(dx, dy));
}

template <class T>
std::vector<T> sliceOf(const std::vector<T>& values, std::ptrdiff_t map, int cells)
{
    return {values.begin() + map * cells, values.begin() + (map + 1) * cells};
}

float randomCost(Random& random, int style)
{
    constexpr std::array scales{0.0, 1e-3, 1.0, 8.0, 300.0, 1e6, 1e17, 1e30};
    if (std::cmp_less(style, scales.size()))
        return static_cast<float>(scales.at(style) * random.fraction());
    if (std::cmp_equal(style, scales.size()))
        return static_cast<float>(random.between(0, 2)); // Many ties.
    return static_cast<float>(std::pow(10.0, random.between(-3, 30)));
}

} // namespace

ReferenceSearch::ReferenceSearch(const HostBatch& batch, int map, const SearchOptions& options)
    : history(batch.size.cells()),
      path(history),
      m_size(batch.size),
      m_options(options),
      m_ends(batch.endpoints.at(map)),
      m_passable(sliceOf(batch.passable, map, m_size.cells())),
      m_cost(batch.cost.empty() ? std::vector(history.size(), 1.0F)
                                : sliceOf(batch.cost, map, m_size.cells())),
      m_upstream(sliceOf(batch.upstream, map, m_size.cells())),
      m_heuristic(batch.heuristic.empty() ? batch.heuristic : sliceOf(batch.heuristic, map, m_size.cells())),
      m_g(history.size()),
      m_parent(history.size(), -1),
      m_isOpen(history.size())
{
    const int goal = m_size.indexOf(m_ends.goal);
    m_isOpen[m_size.indexOf(m_ends.start)] = true;
    while (status == SearchStatus::Running) {
        const OpenSet& open = m_openSets.emplace_back(openSet());
        const int cell = std::min_element(open.begin(), open.end(), [](auto a, auto b) {
                             return a.second < b.second;
                         })->first;
        order.push_back(cell);
        history[cell] = 1;
        m_isOpen[cell] = cell == goal;
        relaxAround(cell);
        if (cell == goal)
            status = SearchStatus::Found;
        else if (std::count(m_isOpen.begin(), m_isOpen.end(), true) == 0)
            status = SearchStatus::NoPath;
        else if (std::ssize(order) == options.maxSteps.value_or(m_size.cells()))
            status = SearchStatus::StepLimit;
    }
    if (status == SearchStatus::Found) {
        m_openSets.push_back(openSet());
        for (int cell = goal; cell >= 0; cell = m_parent[cell])
            path[cell] = 1;
    }
}

ReferenceSearch::OpenSet ReferenceSearch::openSet() const
{
    OpenSet open;
    const double r = m_options.gRatio;
    for (int cell = 0; cell < m_size.cells(); ++cell) {
        if (!m_isOpen[cell])
            continue;
        const double h = m_heuristic.empty() ? heuristic(m_size.pointAt(cell), m_ends.goal, m_options.moves)
                                             : m_heuristic[cell];
        open.emplace_back(cell, r * m_g[cell] + (1 - r) * (h + m_cost[cell]));
    }
    return open;
}

void ReferenceSearch::relaxAround(int cell)
{
    for (const auto& [next, length] : movesFrom(cell, m_size, m_passable, m_options.moves)) {
        const double g = m_g[cell] + m_cost[cell] * length;
        if (history[next] == 0 && (!m_isOpen[next] || g < m_g[next])) {
            m_isOpen[next] = true;
            m_g[next] = g;
            m_parent[next] = cell;
        }
    }
}

int ReferenceSearch::repeatsOf(std::size_t index, int horizon) const
{
    return index < order.size() ? 1 : std::max(0, horizon - static_cast<int>(order.size()));
}

long double ReferenceSearch::pullOf(int cell, int horizon) const
{
    const bool idles = status == SearchStatus::Found && std::ssize(order) < horizon;
    return idles && cell == m_size.indexOf(m_ends.goal) ? 0 : m_upstream[cell];
}

ReferenceSearch::Softmax ReferenceSearch::softmaxOf(const OpenSet& open, int horizon, int shiftedCell,
                                                    long double shift) const
{
    const long double lowest = std::min_element(open.begin(), open.end(), [](auto a, auto b) {
                                   return a.second < b.second;
                               })->second;
    Softmax softmax;
    long double total = 0;
    for (const auto& [cell, f] : open) {
        const long double above = f - lowest + (cell == shiftedCell ? (1 - m_options.gRatio) * shift : 0);
        total += softmax.probabilities.emplace_back(
            std::exp(-above / std::sqrt(static_cast<long double>(m_size.width))));
    }
    for (std::size_t i = 0; i < open.size(); ++i) {
        softmax.probabilities[i] /= total;
        softmax.meanPull += softmax.probabilities[i] * pullOf(open[i].first, horizon);
    }
    return softmax;
}

std::vector<long double> ReferenceSearch::gradient(int horizon) const
{
    const long double scale = -(1 - m_options.gRatio) / std::sqrt(static_cast<long double>(m_size.width));
    std::vector<long double> gradient(history.size());
    for (std::size_t index = 0; index < m_openSets.size(); ++index) {
        const OpenSet& open = m_openSets[index];
        const Softmax softmax = softmaxOf(open, horizon, -1, 0);
        for (std::size_t i = 0; i < open.size(); ++i)
            gradient[open[i].first] += repeatsOf(index, horizon) * scale * softmax.probabilities[i] *
                                       (pullOf(open[i].first, horizon) - softmax.meanPull);
    }
    return gradient;
}

long double ReferenceSearch::frozenLoss(int horizon, int shiftedCell, long double shift) const
{
    long double loss = 0;
    for (std::size_t index = 0; index < m_openSets.size(); ++index)
        loss +=
            repeatsOf(index, horizon) * softmaxOf(m_openSets[index], horizon, shiftedCell, shift).meanPull;
    return loss;
}

double dijkstraLength(const HostBatch& batch, Moves moves)
{
    std::vector<bool> isDone(batch.size.cells());
    std::set<std::pair<double, int>> queue{{0, batch.size.indexOf(batch.endpoints.front().start)}};
    while (!queue.empty()) {
        const auto [distance, cell] = queue.extract(queue.begin()).value();
        if (cell == batch.size.indexOf(batch.endpoints.front().goal))
            return distance;
        if (isDone[cell])
            continue;
        isDone[cell] = true;
        for (const auto& [next, length] : movesFrom(cell, batch.size, batch.passable, moves))
            queue.emplace(distance + length, next);
    }
    return -1;
}

RandomProblem randomProblem(std::uint64_t seed, int largestSide)
{
    Random random(seed);
    RandomProblem problem;
    HostBatch& batch = problem.batch;
    batch.size = {random.between(1, largestSide), random.between(1, largestSide)};
    const int cells = batch.size.cells();
    const int costStyle = static_cast<int>(seed % 11) - 1; // -1 is unit costs.
    for (int map = random.between(1, 3); map > 0; --map) {
        const int start = random.between(0, cells - 1);
        const int goal = random.between(0, cells - 1);
        const double walls = 0.55 * random.fraction();
        batch.endpoints.push_back({batch.size.pointAt(start), batch.size.pointAt(goal)});
        for (int cell = 0; cell < cells; ++cell) {
            batch.passable.push_back(cell == start || cell == goal || !random.chance(walls) ? 1 : 0);
            batch.upstream.push_back(static_cast<float>(2 * random.fraction() - 1));
            if (costStyle >= 0)
                batch.cost.push_back(randomCost(random, costStyle));
        }
    }
    constexpr std::array ratios{0.5, 0.5, 0.0, 0.2, 0.75, 1.0};
    problem.options = {.moves = static_cast<Moves>(random.between(0, 2)),
                       .gRatio = ratios.at(random.between(0, 5)),
                       .maxSteps =
                           random.chance(0.3) ? std::optional(random.between(1, 2 * cells)) : std::nullopt,
                       .horizon = static_cast<Horizon>(seed % 3),
                       .saveForBackward = true};
    if (seed % 5 == 4) {
        batch.heuristic.resize(batch.passable.size());
        const int style = random.between(0, 9);
        std::ranges::generate(batch.heuristic, [&] { return randomCost(random, style); });
    }
    return problem;
}

} // namespace astarscope::test
