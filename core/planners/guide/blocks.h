#pragma once

#include "core/base/grid.h"

// How a guide divides a map, and what its network says of each block.

namespace astarscope {

constexpr int blockSide = 4;
constexpr int cellsInBlock = blockSide * blockSide;
/// To the east, south-west, south and south-east. The other four are those of its neighbours.
constexpr int edgesOfBlock = 4;
/// The 3x3 blocks around a block, in reading order.
constexpr int nearbyBlocks = 9;
/// A ramp joins a cell to the node of a nearby block. The cell varies fastest.
constexpr int rampsOfBlock = nearbyBlocks * cellsInBlock;

constexpr GridSize blocksOf(GridSize map)
{
    return {(map.width + blockSide - 1) / blockSide, (map.height + blockSide - 1) / blockSide};
}

} // namespace astarscope
