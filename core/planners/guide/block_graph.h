#pragma once

#include "core/planners/guide/blocks.h"
#include "core/planners/guide/graph_distances.h"
#include "core/search/options.h"

#include <array>

namespace astarscope {

/// A map's coarse graph. A node is a connected piece of a block's free cells, and nodes are joined only where
/// one can be walked to from the other. So the graph has no leak and no false wall, whatever is learned.
class BlockGraph {
public:
    struct Node {
        Point corner; ///< Its block's first cell.
        std::int32_t block = 0;
        std::uint16_t cells = 0; ///< A bit for each of the block's, in reading order.
        float x = 0;             ///< The mean of its cells, as is `y`.
        float y = 0;
        /// The node that it is joined to in each nearby block, or noNode. It is the middle one itself.
        std::array<std::int32_t, nearbyBlocks> nearby{};
    };

    /// `passable` has a value for each cell, in host memory.
    BlockGraph(GridSize size, const std::uint8_t* passable, Moves moves);

    GridSize size() const { return m_size; }
    Moves moves() const { return m_moves; }
    std::span<const Node> nodes() const { return m_nodes; }
    std::span<const GraphEdge> edges() const { return m_edges; }
    /// For each edge, its place among the network's values for edges.
    std::span<const std::int32_t> edgeSlots() const { return m_edgeSlots; }
    const Adjacency& adjacency() const { return m_adjacency; }

    /// noNode for a wall.
    std::int32_t nodeAt(Point cell) const;
    /// The one that is nearest its centre.
    Point cellOf(std::int32_t node) const;

private:
    void addNodes(Point block, const std::uint8_t* passable);
    template <class Visit>
    void forEachTouching(std::int32_t node, Point offset, Visit visit) const;
    void addEdges(std::int32_t node);
    void join(std::int32_t from, std::int32_t to, Point offset);

    GridSize m_size;
    GridSize m_blocks;
    Moves m_moves;
    std::vector<std::int32_t> m_firstNodes{0}; ///< Of each block.
    std::vector<Node> m_nodes;
    std::vector<GraphEdge> m_edges;
    std::vector<std::int32_t> m_edgeSlots;
    Adjacency m_adjacency;
};

/// Which of its block's cells a cell is.
inline int placeInBlock(Point cell)
{
    return cell.y % blockSide * blockSide + cell.x % blockSide;
}

} // namespace astarscope
