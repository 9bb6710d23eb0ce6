#pragma once

#include "core/base/grid.h"

#include <cmath>
#include <cstddef>

// All of a network but its convolutions is written once, as operations on one value at a time:
//     void operator()(const TensorShape&, const Place&) const
// Each device has one loop that runs any of them. The CPU's vectorises over the channels.

namespace astarscope {

/// The passable mask, and the start plus the goal.
constexpr int inputChannels = 2;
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

/// A map's passable cells, and its start plus its goal.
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

} // namespace astarscope
