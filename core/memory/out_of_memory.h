#pragma once

#include "core/base/errors.h"
#include "core/memory/memory_stats.h"

#include <string>
#include <vector>

namespace astarscope {

enum class OomCause : std::uint8_t {
    Budget,        ///< One more segment would pass the budget.
    Device,        ///< The budget had room, but the device did not.
    Fragmentation, ///< Enough bytes were cached, in holes that were each too small.
};

constexpr Names<3> enumNames(OomCause)
{
    return {"budget", "device", "fragmentation"};
}

/// An allocator's state when it refused a request. All sizes are in bytes.
struct OomReport {
    Stamp stamp;
    OomCause cause = OomCause::Budget;
    Owner owner = Owner::Maps;
    std::int64_t requested = 0;
    std::int64_t segment = 0; ///< What the device was, or would have been, asked for.
    std::int64_t allocated = 0;
    std::int64_t reserved = 0;
    std::int64_t budget = 0;
    std::int64_t largestFreeBlock = 0;
    OwnerBytes byOwner;

    /// The owners that hold anything, largest first.
    std::vector<Owner> topOwners() const;
};

/// Recoverable: whatever throws it has changed nothing, and may be tried again once there is room.
class OutOfMemory : public Error {
public:
    explicit OutOfMemory(const OomReport& report);

    /// For memory that a driver or library wanted for itself. The report then holds only the cause.
    explicit OutOfMemory(const std::string& message);

    const OomReport& report() const { return m_report; }

private:
    OomReport m_report;
};

/// `memory` is what ran out, such as "host memory".
std::string describe(const OomReport& report, std::string_view memory);
std::string describe(const Stamp& stamp); ///< "at step 741 of the forward pass"
std::string describe(Owner owner);        ///< "saved steps"

} // namespace astarscope
