#pragma once

#include "core/planners/guide/node_queue.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

// Shortest paths in an undirected graph as a layer: the distances, and their gradient without a tape.

namespace astarscope {

constexpr std::int32_t noNode = -1;
constexpr float unreached = std::numeric_limits<float>::infinity();

struct GraphEdge {
    std::int32_t from;
    std::int32_t to;
};

/// The edges at each node.
class Adjacency {
public:
    struct Link {
        std::int32_t node;
        std::int32_t edge;
    };

    Adjacency() = default;
    Adjacency(std::size_t nodes, std::span<const GraphEdge> edges);

    std::size_t nodes() const { return m_firstLinks.size() - 1; }
    std::span<const Link> linksOf(std::int32_t node) const
    {
        return {m_links.data() + m_firstLinks[node], m_links.data() + m_firstLinks[node + 1]};
    }

private:
    std::vector<std::int32_t> m_firstLinks{0};
    std::vector<Link> m_links;
};

class GraphDistances {
public:
    explicit GraphDistances(std::size_t nodes) : m_distances(nodes, unreached), m_arrivals(nodes) {}

    /// Paths may start at this node, at a price.
    void seed(std::int32_t node, float distance);

    /// Settles nodes in the order of their distance plus `estimate(node)`, which is never negative, until
    /// `isEnough(that sum)`. With no estimate this is Dijkstra's algorithm.
    template <class Estimate, class IsEnough>
    void settle(const Adjacency& graph, std::span<const float> lengths, Estimate estimate, IsEnough isEnough);
    void settleAll(const Adjacency& graph, std::span<const float> lengths);

    /// A node beside a settled one has the length of the best path so far.
    std::span<const float> distances() const { return m_distances; }
    std::span<const std::int32_t> order() const { return m_order; }
    bool isSettled(std::int32_t node) const { return m_arrivals[node].isSettled; }
    std::int32_t parentOf(std::int32_t node) const { return m_arrivals[node].parent; }

    /// From the derivative by the settled nodes' distances, adds to that by the lengths. What is left in
    /// `byDistances` is the derivative by the seeds.
    void propagate(std::span<float> byDistances, std::span<float> byLengths) const;

private:
    struct Arrival {
        std::int32_t parent = noNode;
        std::int32_t edge = 0;
        bool isSettled = false;
    };

    std::vector<float> m_distances;
    std::vector<Arrival> m_arrivals;
    std::vector<std::int32_t> m_seeds;
    std::vector<std::int32_t> m_order;
};

template <class Estimate, class IsEnough>
void GraphDistances::settle(const Adjacency& graph, std::span<const float> lengths, Estimate estimate,
                            IsEnough isEnough)
{
    NodeQueue open;
    const auto offer = [&](std::int32_t node) {
        __builtin_prefetch(graph.linksOf(node).data());
        open.push({m_distances[node] + estimate(node), node});
    };
    std::for_each(m_seeds.begin(), m_seeds.end(), offer);
    const auto isOpen = [&](std::int32_t node) { return !isSettled(node); };
    for (auto first = open.pop(isOpen); first && !isEnough(first->key); first = open.pop(isOpen)) {
        const std::int32_t node = first->node;
        m_arrivals[node].isSettled = true;
        m_order.push_back(node);
        for (const auto [next, edge] : graph.linksOf(node)) {
            const float distance = m_distances[node] + lengths[edge];
            if (distance < m_distances[next] && !m_arrivals[next].isSettled) {
                m_distances[next] = distance;
                m_arrivals[next] = {node, edge};
                offer(next);
            }
        }
    }
}

} // namespace astarscope
