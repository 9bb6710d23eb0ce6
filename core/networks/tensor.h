#pragma once

#include "core/base/grid.h"

#include <cmath>
#include <cstddef>

// All of a network but its convolutions is written once, as operations on one value at a time:
//     void operator()(const TensorShape&, const Place&) const
// Each device has one loop that runs any of them. The CPU's vectorises over the channels.

namespace astarscope {

constexpr int normGroups = 4;

enum class Activation : std::uint8_t { Relu, Sigmoid, None };

struct Place {
    int sample;
    int y;
    int x;
    int channel;
};

/// Channels vary fastest, then columns, rows and samples.
struct TensorShape {
    int samples = 1;
    int height = 1;
    int width = 1;
    int channels = 1;

    ASTARSCOPE_SHARED std::size_t pixels() const
    {
        return static_cast<std::size_t>(samples) * height * width;
    }
    ASTARSCOPE_SHARED std::size_t values() const { return pixels() * channels; }

    ASTARSCOPE_SHARED std::size_t indexOf(const Place& at) const
    {
        return ((static_cast<std::size_t>(at.sample) * height + at.y) * width + at.x) * channels + at.channel;
    }

    /// In an array with one value for each sample and channel.
    ASTARSCOPE_SHARED std::size_t channelOf(const Place& at) const
    {
        return static_cast<std::size_t>(at.sample) * channels + at.channel;
    }

    ASTARSCOPE_SHARED TensorShape withChannels(int count) const { return {samples, height, width, count}; }
    ASTARSCOPE_SHARED TensorShape halved() const
    {
        return {samples, (height + 1) / 2, (width + 1) / 2, channels};
    }
    ASTARSCOPE_SHARED TensorShape perChannel() const { return {samples, 1, 1, channels}; }
};

/// Two sums that are taken in one pass.
template <class Real>
struct Pair {
    Real first;
    Real second;
};

struct AddScaled {
    const float* source;
    float weight;
    float* target;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        target[shape.indexOf(at)] += weight * source[shape.indexOf(at)];
    }
};

/// A map's passable cells, or else a picture over 255, in colour or in grey. An even number of channels ends
/// with the start plus the goal.
struct BuildInput {
    const std::uint8_t* passable;
    const std::uint8_t* pictures;
    int tile;
    const Point* ends; ///< Each sample's start, then its goal.
    float* input;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        const std::size_t pixel = shape.withChannels(1).indexOf({at.sample, at.y, at.x, 0});
        float& value = input[shape.indexOf(at)];
        if (shape.channels % 2 == 0 && at.channel == shape.channels - 1) {
            const Point cell{at.x / tile, at.y / tile};
            value =
                (cell == ends[2 * at.sample] ? 1.0F : 0.0F) + (cell == ends[2 * at.sample + 1] ? 1.0F : 0.0F);
        } else if (!pictures) {
            value = passable[pixel] != 0 ? 1 : 0;
        } else {
            const std::uint8_t* const rgb = pictures + 3 * pixel;
            const int thousandths =
                shape.channels < 3 ? 299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2] : 1000 * rgb[at.channel];
            value = static_cast<float>(thousandths) / 255'000;
        }
    }
};

} // namespace astarscope
