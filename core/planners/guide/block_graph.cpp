#include "core/planners/guide/block_graph.h"

#include <cmath>

namespace astarscope {
namespace {

// A set of a block's cells has a bit for each, in reading order.
constexpr unsigned wholeBlock = 0xffff;
constexpr unsigned leftColumn = 0x1111;
constexpr unsigned rightColumn = 0x8888;
constexpr unsigned topRow = 0x000f;
constexpr int middle = nearbyBlocks / 2;

unsigned widened(unsigned cells)
{
    return cells | (cells & ~rightColumn) << 1 | (cells & ~leftColumn) >> 1;
}

unsigned heightened(unsigned cells)
{
    return (cells | cells << blockSide | cells >> blockSide) & wholeBlock;
}

/// An octile diagonal needs both cells beside it, and so reaches nothing that straight moves do not.
unsigned withNeighbours(unsigned cells, Moves moves)
{
    return moves == Moves::Moore ? heightened(widened(cells)) : heightened(cells) | widened(cells);
}

/// The cells of the block at `offset`, which is not upwards, that one move reaches from `cells`.
unsigned reachedIn(Point offset, unsigned cells, Moves moves)
{
    constexpr int lastRow = cellsInBlock - blockSide;
    if (offset.y > 0)
        cells = cells >> lastRow & topRow;
    if (offset.x != 0)
        cells =
            offset.x > 0 ? (cells & rightColumn) >> (blockSide - 1) : (cells & leftColumn) << (blockSide - 1);
    if (offset.x != 0 && offset.y != 0)
        return moves == Moves::Moore ? cells : 0;
    if (moves != Moves::Moore)
        return cells;
    return offset.y > 0 ? widened(cells) : heightened(cells);
}

Point cellAt(Point corner, int place)
{
    return {corner.x + place % blockSide, corner.y + place / blockSide};
}

} // namespace

BlockGraph::BlockGraph(GridSize size, const std::uint8_t* passable, Moves moves)
    : m_size(size), m_blocks(blocksOf(size)), m_moves(moves)
{
    for (std::int32_t block = 0; block < m_blocks.cells(); ++block)
        addNodes(m_blocks.pointAt(block), passable);
    for (std::int32_t node = 0; node < std::ssize(m_nodes); ++node)
        addEdges(node);
    m_adjacency = {m_nodes.size(), m_edges};
}

std::int32_t BlockGraph::nodeAt(Point cell) const
{
    const std::int32_t block = m_blocks.indexOf({cell.x / blockSide, cell.y / blockSide});
    for (std::int32_t node = m_firstNodes[block]; node < m_firstNodes[block + 1]; ++node) {
        if ((m_nodes[node].cells >> placeInBlock(cell) & 1) != 0)
            return node;
    }
    return noNode;
}

Point BlockGraph::cellOf(std::int32_t node) const
{
    const Node& own = m_nodes[node];
    std::pair<float, Point> nearest{unreached, {}};
    for (unsigned rest = own.cells; rest != 0; rest &= rest - 1) {
        const Point cell = cellAt(own.corner, std::countr_zero(rest));
        const float away =
            std::abs(static_cast<float>(cell.x) - own.x) + std::abs(static_cast<float>(cell.y) - own.y);
        if (away < nearest.first)
            nearest = {away, cell};
    }
    return nearest.second;
}

void BlockGraph::addNodes(Point block, const std::uint8_t* passable)
{
    const Point corner{block.x * blockSide, block.y * blockSide};
    unsigned free = 0;
    for (int place = 0; place < cellsInBlock; ++place) {
        const Point cell = cellAt(corner, place);
        free |= (m_size.contains(cell) && passable[m_size.indexOf(cell)] != 0 ? 1U : 0U) << place;
    }
    while (free != 0) {
        unsigned piece = free & -free;
        for (unsigned before = 0; piece != before; piece = withNeighbours(piece, m_moves) & free)
            before = piece;
        free &= ~piece;

        Point sum;
        for (int line = 1; line < blockSide; ++line) {
            sum.x += line * std::popcount(piece & leftColumn << line);
            sum.y += line * std::popcount(piece & topRow << blockSide * line);
        }
        const auto count = static_cast<float>(std::popcount(piece));
        Node node{corner, m_blocks.indexOf(block), static_cast<std::uint16_t>(piece),
                  static_cast<float>(corner.x) + static_cast<float>(sum.x) / count,
                  static_cast<float>(corner.y) + static_cast<float>(sum.y) / count};
        node.nearby.fill(noNode);
        node.nearby[middle] = static_cast<std::int32_t>(m_nodes.size());
        m_nodes.push_back(node);
    }
    m_firstNodes.push_back(static_cast<std::int32_t>(m_nodes.size()));
}

template <class Visit>
void BlockGraph::forEachTouching(std::int32_t node, Point offset, Visit visit) const
{
    const Node& from = m_nodes[node];
    const Point block{from.corner.x / blockSide + offset.x, from.corner.y / blockSide + offset.y};
    if (!m_blocks.contains(block))
        return;
    const unsigned reached = reachedIn(offset, from.cells, m_moves);
    const std::int32_t index = m_blocks.indexOf(block);
    for (std::int32_t other = m_firstNodes[index]; other < m_firstNodes[index + 1]; ++other) {
        if ((m_nodes[other].cells & reached) != 0)
            visit(other);
    }
}

void BlockGraph::addEdges(std::int32_t node)
{
    constexpr Point down{0, 1};
    for (const Point offset : {Point{1, 0}, down})
        forEachTouching(node, offset, [&](std::int32_t other) { join(node, other, offset); });

    // A diagonal may also pass through either block beside it, since the network can tell what that costs.
    for (const int side : {-1, 1}) {
        const auto before = std::ssize(m_edges);
        const auto joinOnce = [&](std::int32_t other) {
            if (std::none_of(m_edges.begin() + before, m_edges.end(),
                             [&](const GraphEdge& edge) { return edge.to == other; }))
                join(node, other, {side, 1});
        };
        forEachTouching(node, {side, 1}, joinOnce);
        forEachTouching(node, {side, 0},
                        [&](std::int32_t beside) { forEachTouching(beside, down, joinOnce); });
        forEachTouching(node, down, [&](std::int32_t below) { forEachTouching(below, {side, 0}, joinOnce); });
    }
}

void BlockGraph::join(std::int32_t from, std::int32_t to, Point offset)
{
    const int place = middle + 3 * offset.y + offset.x;
    m_edges.push_back({from, to});
    m_edgeSlots.push_back(m_nodes[from].block * edgesOfBlock + place - middle - 1);

    // Of two pieces of one block, the larger serves its neighbour's cells.
    const auto offer = [&](std::int32_t& chosen, std::int32_t node) {
        if (chosen == noNode || std::popcount(m_nodes[node].cells) > std::popcount(m_nodes[chosen].cells))
            chosen = node;
    };
    offer(m_nodes[from].nearby.at(place), to);
    offer(m_nodes[to].nearby.at(nearbyBlocks - 1 - place), from);
}

} // namespace astarscope
