#pragma once

#include "core/networks/layers/addition.h"
#include "core/networks/layers/convolution.h"
#include "core/networks/layers/max_pooling.h"
#include "core/networks/layers/merging.h"
#include "core/networks/layers/normalisation.h"
#include "core/networks/layers/pooling.h"
#include "core/networks/layers/scaling.h"
#include "core/networks/layers/space_to_depth.h"
#include "core/networks/optimiser_steps.h"

namespace astarscope {

template <class... Layers>
struct Registry {
    using Operations =
        decltype((TypeList<BuildInput, AddScaled, AdaptiveStep>() + ... + typename Layers::Operations()));
    using Terms = decltype((TypeList<>() + ... + typename Layers::Terms()));
};

/// Each device compiles the operations of the layers that are listed here.
using AllLayers =
    Registry<Convolve, Normalise<Activation::Relu>, Normalise<Activation::Sigmoid>,
             Normalise<Activation::None>, AveragePool, MaxPool, Merge, Scale, Add, SpaceToDepth>;

} // namespace astarscope
