#include "core/training/losses/loss_plan.h"

#include "core/base/for_enum.h"

namespace astarscope {

LossPlan planFor(LossKind kind)
{
    return forEnum(kind, [](auto known) { return planOf<known()>(); });
}

} // namespace astarscope
