#include "core/planners/guide/graph_distances.h"

#include <numeric>
#include <utility>

namespace astarscope {

Adjacency::Adjacency(std::size_t nodes, std::span<const GraphEdge> edges)
    : m_firstLinks(nodes + 1), m_links(2 * edges.size())
{
    for (const GraphEdge& edge : edges) {
        ++m_firstLinks[edge.from];
        ++m_firstLinks[edge.to];
    }
    // Each entry marks the end of its node's links at first, and moves to their start as they are filled in.
    std::partial_sum(m_firstLinks.begin(), m_firstLinks.end(), m_firstLinks.begin());
    for (std::int32_t edge = 0; edge < std::ssize(edges); ++edge) {
        m_links[--m_firstLinks[edges[edge].from]] = {edges[edge].to, edge};
        m_links[--m_firstLinks[edges[edge].to]] = {edges[edge].from, edge};
    }
}

void GraphDistances::seed(std::int32_t node, float distance)
{
    m_distances[node] = distance + 0.0F; // Turns -0 into 0, whose bits order rightly.
    m_seeds.push_back(node);
}

void GraphDistances::settleAll(const Adjacency& graph, std::span<const float> lengths)
{
    settle(
        graph, lengths, [](std::int32_t /*node*/) { return 0.0F; }, [](float /*key*/) { return false; });
}

void GraphDistances::propagate(std::span<float> byDistances, std::span<float> byLengths) const
{
    // A node is settled after its parent, so going backwards meets it with its whole subtree added up.
    for (auto place = std::ssize(m_order) - 1; place >= 0; --place) {
        const std::int32_t node = m_order[place];
        if (const Arrival& arrival = m_arrivals[node]; arrival.parent != noNode) {
            const float pull = std::exchange(byDistances[node], 0.0F);
            byDistances[arrival.parent] += pull;
            byLengths[arrival.edge] += pull;
        }
    }
}

} // namespace astarscope
