#pragma once

#include "core/networks/kernels.h"

namespace astarscope::cpu {

/// The CPU's kernels, but for the convolutions.
class ValueKernels : public NetworkKernels {
public:
    void forEachValue(const TensorShape& shape, AnyOperation operation) final;
    void sumRows(const TensorShape& shape, AnyOperation term, Pair<float>* sums) final;
};

} // namespace astarscope::cpu
