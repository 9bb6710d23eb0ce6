#pragma once

#include "core/networks/shared/values.h"

// Operations that move values between tensors. Each runs over the shape that it writes, unless it says so.

namespace astarscope {

struct BuildInput {
    const std::uint8_t* passable;
    const Point* ends; ///< Each sample's start, then its goal.
    float* input;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        const Point cell{at.x, at.y};
        const Point* const pair = ends + 2 * at.sample;
        const int marks = (cell == pair[0] ? 1 : 0) + (cell == pair[1] ? 1 : 0);
        const bool isFree = passable[shape.withChannels(1).indexOf({at.sample, at.y, at.x, 0})] != 0;
        input[shape.indexOf(at)] = static_cast<float>(at.channel == 1 ? marks : isFree ? 1 : 0);
    }
};

/// Sums 2x2 values of some of a larger tensor's channels. Past an odd edge it counts zeros.
/// With a weight of a quarter it pools; with 1 it is the gradient of Enlarge.
struct Shrink {
    const float* source;
    TensorShape sourceShape;
    float weight;
    float* target;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        const bool hasRight = 2 * at.x + 1 < sourceShape.width;
        const bool hasBelow = 2 * at.y + 1 < sourceShape.height;
        const float* const corner = source + sourceShape.indexOf({at.sample, 2 * at.y, 2 * at.x, at.channel});
        const std::size_t right = hasRight ? sourceShape.channels : 0;
        const std::size_t below =
            hasBelow ? static_cast<std::size_t>(sourceShape.width) * sourceShape.channels : 0;
        const float rightWeight = hasRight ? 1 : 0;
        const float belowWeight = hasBelow ? 1 : 0;
        target[shape.indexOf(at)] =
            weight * (corner[0] + rightWeight * corner[right] +
                      belowWeight * (corner[below] + rightWeight * corner[below + right]));
    }
};

/// Repeats each value 2x2 times, into the first channels of a tensor with `targetChannels`. It runs over
/// those channels alone.
struct Enlarge {
    const float* source;
    float* target;
    int targetChannels;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        target[shape.withChannels(targetChannels).indexOf(at)] =
            source[shape.halved().indexOf({at.sample, at.y / 2, at.x / 2, at.channel})];
    }
};

/// Adds the gradient of pooling to the one that a skip connection has left.
struct AddUnpooled {
    const float* byPooled;
    float* gradient;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        gradient[shape.indexOf(at)] +=
            0.25F * byPooled[shape.halved().indexOf({at.sample, at.y / 2, at.x / 2, at.channel})];
    }
};

/// Copies channels between tensors that have different numbers of them. It runs over those copied, and the
/// pointers are to the first.
struct CopyChannels {
    const float* source;
    int sourceChannels;
    float* target;
    int targetChannels;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        target[shape.withChannels(targetChannels).indexOf(at)] =
            source[shape.withChannels(sourceChannels).indexOf(at)];
    }
};

} // namespace astarscope
