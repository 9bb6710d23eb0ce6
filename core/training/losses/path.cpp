// The Hamming distance between the cheapest path and the target, with the black-box gradient of Vlastelica et
// al. (ICLR 2020): how that path changes when the costs are pushed along the loss's derivative by it.

#include "core/training/losses/loss_plan.h"

#include <algorithm>
#include <numeric>

namespace astarscope {
namespace {

using Mask = std::vector<std::uint8_t>;

/// Below it, as when the path misses nothing, a map has no gradient.
constexpr double smallestUnit = 1e-9;

/// In host memory, and without their goals, as the targets are.
Mask pathsOf(const SearchSite& site, std::span<const Task> tasks, const Search& search)
{
    const GridSize size = tasks.front().example->grid().size;
    const Buffer<std::uint8_t> marks(site.allocator(), tasks.size() * size.cells(), Owner::Maps);
    search.writePaths(marks.data());
    Mask paths = toHost(site.device(), marks);
    for (std::size_t index = 0; index < tasks.size(); ++index)
        paths[index * size.cells() + size.indexOf(tasks[index].ends.goal)] = 0;
    return paths;
}

/// As a share of the cells, like the other losses.
double hammingDistance(const Mask& paths, const Mask& targets)
{
    return std::inner_product(paths.begin(), paths.end(), targets.begin(), 0.0, std::plus(),
                              std::not_equal_to()) /
           static_cast<double>(paths.size());
}

/// One map's costs, in units of their mean over the cells of the target that the path misses. No path depends
/// on that unit, but without it the gradient would shrink all costs to 0 for as long as the targets have more
/// cells than the paths. Were the shared cells counted too, a network could do the same by a dear start.
class RelativeCosts {
public:
    RelativeCosts(std::span<const float> costs, const std::uint8_t* target, const std::uint8_t* path,
                  double lambda)
        : m_costs(costs), m_target(target), m_path(path), m_lambda(lambda)
    {
        double sum = 0;
        for (std::size_t cell = 0; cell < costs.size(); ++cell) {
            m_missed += isMissed(cell) ? 1 : 0;
            sum += isMissed(cell) ? costs[cell] : 0;
        }
        m_missed = std::max(m_missed, 1);
        m_unit = std::max(sum / m_missed, smallestUnit);
    }

    void push(float* pushed) const
    {
        for (std::size_t cell = 0; cell < m_costs.size(); ++cell)
            pushed[cell] = static_cast<float>(
                std::max(m_costs[cell] / m_unit + (m_target[cell] != 0 ? -m_lambda : m_lambda), 0.0));
    }

    /// By the costs as they came, from the path after the push.
    void findGradient(const std::uint8_t* moved, float* gradient) const
    {
        const double throughUnit = (costOf(moved) - costOf(m_path)) / (m_unit * m_missed);
        for (std::size_t cell = 0; cell < m_costs.size(); ++cell) {
            const double change = moved[cell] - m_path[cell] - (isMissed(cell) ? throughUnit : 0);
            gradient[cell] = m_unit > smallestUnit ? static_cast<float>(change / (m_lambda * m_unit)) : 0;
        }
    }

private:
    bool isMissed(std::size_t cell) const { return m_target[cell] > m_path[cell]; }

    double costOf(const std::uint8_t* path) const
    {
        return std::inner_product(m_costs.begin(), m_costs.end(), path, 0.0);
    }

    std::span<const float> m_costs;
    const std::uint8_t* m_target;
    const std::uint8_t* m_path;
    double m_lambda;
    int m_missed = 0;
    double m_unit = 0;
};

LossGradient differentiate(const LossChunk& chunk)
{
    const SearchSite& site = chunk.site;
    PlacedProblems placed(site, chunk.tasks, chunk.passable, chunk.pass.costs());
    const auto solve = [&](bool isRecorded) {
        Search search(site.device(), site.allocator(), placed.problems,
                      chunk.settings.searchFor(placed.problems.size));
        isRecorded ? chunk.finish(search, {}) : search.finish();
        return pathsOf(site, chunk.tasks, search);
    };
    const Mask paths = solve(true);
    const Mask targets = targetsOf(chunk.tasks);

    const std::vector<float> costs = toHost(site.device(), placed.problems.cost, targets.size());
    std::vector<RelativeCosts> maps;
    const std::size_t cells = placed.problems.size.cells();
    std::vector<float> values(costs.size());
    for (std::size_t first = 0; first < costs.size(); first += cells)
        maps.emplace_back(std::span(costs).subspan(first, cells), &targets[first], &paths[first],
                          chunk.settings.lambda)
            .push(&values[first]);

    const auto pushed = toDevice(site.device(), site.allocator(), values, Owner::Maps);
    placed.problems.cost = pushed.data();
    const Mask moved = solve(false);
    for (std::size_t first = 0; first < costs.size(); first += cells)
        maps[first / cells].findGradient(&moved[first], &values[first]);

    LossGradient result{.loss = hammingDistance(paths, targets)};
    result.byOutputs.push_back(toDevice(site.jobDevice(), site.jobAllocator(), values, Owner::Maps));
    return result;
}

} // namespace

template <>
LossPlan planOf<LossKind::Path>()
{
    return {differentiate, {[](const auto& site, auto tasks, const auto& search) {
                return hammingDistance(pathsOf(site, tasks, search), targetsOf(tasks));
            }}};
}

} // namespace astarscope
