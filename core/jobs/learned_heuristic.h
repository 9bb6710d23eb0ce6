#pragma once

#include "core/networks/encoded_maps.h"
#include "core/runs/records.h"

#include <mutex>

namespace astarscope {

/// Keeps the latest map that a guide has encoded, in host memory, so that other ends need no network. Jobs on
/// several threads may share it.
class GuideCache {
public:
    /// Null unless the guide, the map and the moves are those that were kept.
    std::shared_ptr<const EncodedMaps> find(const std::shared_ptr<const Model>& guide,
                                            const SearchStart& search) const;
    void keep(std::shared_ptr<const Model> guide, const SearchStart& search,
              std::shared_ptr<const EncodedMaps> encoded);

private:
    mutable std::mutex m_mutex;
    std::shared_ptr<const Model> m_guide;
    OccupancyMap m_map;
    Moves m_moves = Moves::Moore;
    std::shared_ptr<const EncodedMaps> m_encoded;
};

/// Gives the search the guide's heuristic and its coarse nodes. The cache may be null.
void applyGuide(const std::shared_ptr<const Model>& guide, SearchStart& search, Device& device,
                Allocator& allocator, GuideCache* cache = nullptr);

} // namespace astarscope
