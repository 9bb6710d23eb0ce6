#include "core/networks/cpu/winograd_convolution.h"

#include "core/base/vectorised.h"
#include "core/memory/workspace.h"
#include "core/networks/cpu/matrix_product.h"
#include "core/networks/cpu/weight_views.h"
#include "core/networks/cpu/winograd_transforms.h"

#include <algorithm>
#include <functional>

namespace astarscope::cpu::winograd {
namespace {

constexpr int mostChannels = 1024;
/// Enough to repay fetching a point's weights, and few enough to stay in the cache until they are used.
constexpr int tilesInBlock = 48;
constexpr int mostShares = 8;
/// Added to strides that would be powers of two, and so would crowd into a few of the cache's sets.
constexpr int stagger = 16;

constexpr std::array<float, mostChannels> zeros{};

constexpr int divideUp(int count, int size)
{
    return (count + size - 1) / size;
}

/// Consecutive tiles, counted through all the samples.
struct Block {
    int first;
    int count;
};

/// Cuts a batch into tiles, and deals those to shares, each of which a thread works through alone.
class Tiling {
public:
    explicit Tiling(const TensorShape& shape)
        : m_across(divideUp(shape.width, tileSize)),
          m_down(divideUp(shape.height, tileSize)),
          m_tiles(shape.samples * m_down * m_across)
    {
    }

    int shares() const { return std::min(divideUp(m_tiles, tilesInBlock), mostShares); }

    Place cornerOf(int tile) const
    {
        return {tile / m_across / m_down, tile / m_across % m_down * tileSize, tile % m_across * tileSize, 0};
    }

    /// Calls `work(share, block, isFirstOfShare)`.
    template <class Work>
    void forEachBlock(Work work) const
    {
        const auto startOf = [&](std::int64_t share) { return static_cast<int>(share * m_tiles / shares()); };
#pragma omp parallel for schedule(dynamic)
        for (int share = 0; share < shares(); ++share) {
            const int end = startOf(share + 1);
            for (int first = startOf(share); first < end; first += tilesInBlock)
                work(share, Block{first, std::min(tilesInBlock, end - first)}, first == startOf(share));
        }
    }

private:
    int m_across;
    int m_down;
    int m_tiles;
};

/// For each share, a block of one tensor's transformed tiles: at each point, a matrix of tiles by channels.
class Spectra {
public:
    Spectra(const TensorShape& shape, Workspace& workspace)
        : m_shape(shape), m_tiling(shape), m_values(workspace.take<float>(m_tiling.shares() * shareStride()))
    {
    }

    std::ptrdiff_t tileStride() const { return m_shape.channels + stagger; }
    float* at(int share, int point) const
    {
        return m_values.data() + share * shareStride() + point * pointStride();
    }

    /// An input's tiles overlap, by a border of one pixel. Beyond the map there are zeros.
    template <const auto& Matrix>
    ASTARSCOPE_VECTORISED_TEMPLATE void read(const float* tensor, int share, Block block) const
    {
        constexpr int border = (Matrix[0].size() - tileSize) / 2;
        for (int tile = 0; tile < block.count; ++tile) {
            const Place corner = m_tiling.cornerOf(block.first + tile);
            transformSquare<Matrix>(
                [&](int y, int x) { return pixelOr(zeros.data(), tensor, corner, y - border, x - border); },
                spectrumOf(share, tile), m_shape.channels, halfway(share));
        }
    }

    ASTARSCOPE_VECTORISED void write(float* tensor, int share, Block block) const
    {
        std::array<float, mostChannels> discarded;
        for (int tile = 0; tile < block.count; ++tile) {
            const Place corner = m_tiling.cornerOf(block.first + tile);
            transformSquare<toOutput>(
                spectrumOf(share, tile),
                [&](int y, int x) { return pixelOr(discarded.data(), tensor, corner, y, x); },
                m_shape.channels, halfway(share));
        }
    }

private:
    struct Spectrum {
        float* values;
        std::ptrdiff_t pointStride;

        float* operator()(int y, int x) const { return values + (y * span + x) * pointStride; }
    };

    std::ptrdiff_t pointStride() const { return tilesInBlock * tileStride() + stagger; }
    std::ptrdiff_t shareStride() const { return points * (pointStride() + m_shape.channels); }
    float* halfway(int share) const { return at(share, points); }
    Spectrum spectrumOf(int share, int tile) const
    {
        return {at(share, 0) + tile * tileStride(), pointStride()};
    }

    template <class Float>
    ASTARSCOPE_SHARED Float* pixelOr(Float* outside, Float* tensor, const Place& corner, int down,
                                     int across) const
    {
        const Place at{corner.sample, corner.y + down, corner.x + across, 0};
        const bool isInside = at.y >= 0 && at.y < m_shape.height && at.x >= 0 && at.x < m_shape.width;
        return isInside ? tensor + m_shape.indexOf(at) : outside;
    }

    TensorShape m_shape;
    Tiling m_tiling;
    Scratch<float> m_values;
};

/// Matrices of input by output channels, one for each tap or point, each stored a panel after a panel.
class Filters {
public:
    Filters(const Convolution& convolution, int count, Workspace& workspace)
        : m_ins(convolution.input.channels),
          m_size(m_ins * convolution.outChannels),
          m_values(workspace.take<float>(count * stride()))
    {
    }

    float* at(int matrix) const { return m_values.data() + matrix * stride(); }
    template <class Float>
    Panels<Float> panelsOf(int matrix) const
    {
        return {at(matrix), panelWidth, m_ins * panelWidth};
    }

    /// Calls `visit(value, out, in, tap)` on the first nine matrices.
    template <class Visitor>
    void forEachWeight(Visitor visit) const
    {
        for (int panel = 0, index = 0; index < m_size; ++panel) {
            for (int entry = 0; entry < m_ins * panelWidth; ++entry, ++index) {
                for (int tap = 0; tap < 9; ++tap)
                    visit(at(tap)[index], panel * panelWidth + entry % panelWidth, entry / panelWidth, tap);
            }
        }
    }

    /// Turns the matrices of the taps into those of the points, or back, in place.
    template <const auto& Matrix>
    ASTARSCOPE_VECTORISED_TEMPLATE void transform() const
    {
        constexpr int stretch = panelWidth * panelWidth;
        std::array<float, points * stretch> halfway;
        for (int first = 0; first < m_size; first += stretch) {
            transformSquare<Matrix>([&](int y, int x) { return at(y * Matrix[0].size() + x) + first; },
                                    [&](int y, int x) { return at(y * Matrix.size() + x) + first; }, stretch,
                                    halfway.data());
        }
    }

    /// Adds the points of each later share to those of the first.
    void joinShares(int shares) const
    {
#pragma omp parallel for
        for (int point = 0; point < points; ++point) {
            for (int share = 1; share < shares; ++share)
                std::transform(at(point), at(point) + m_size, at(share * points + point), at(point),
                               std::plus());
        }
    }

private:
    std::ptrdiff_t stride() const
    {
        return m_size + stagger;
    }

    int m_ins;
    int m_size;
    Scratch<float> m_values;
};

/// `weightOf(out, in, tap)` gives the weights.
template <class WeightOf>
void convolveWith(const Convolution& convolution, const float* input, WeightOf weightOf, float* output,
                  Workspace& workspace)
{
    const Filters filters(convolution, points, workspace);
    const Spectra inputs(convolution.input, workspace);
    const Spectra outputs(convolution.output(), workspace);
    if (workspace.isRehearsal())
        return;
    filters.forEachWeight([&](float& value, int out, int in, int tap) { value = weightOf(out, in, tap); });
    filters.transform<fromWeights>();

    Tiling(convolution.input).forEachBlock([&](int share, Block block, bool /*isFirstOfShare*/) {
        inputs.read<fromInput>(input, share, block);
        for (int point = 0; point < points; ++point) {
            multiply({.rows = block.count,
                      .depth = convolution.input.channels,
                      .columns = convolution.outChannels,
                      .left = inputs.at(share, point),
                      .leftRowStride = inputs.tileStride(),
                      .leftColumnStride = 1,
                      .right = filters.panelsOf<const float>(point),
                      .result = {outputs.at(share, point), outputs.tileStride()}});
        }
        outputs.write(output, share, block);
    });
}

} // namespace

bool suits(const Convolution& convolution)
{
    // On fewer, transforming the weights takes longer than oneDNN does for the whole convolution.
#ifdef ASTARSCOPE_WITHOUT_ONEDNN
    constexpr int fewestPixels = 1;
#else
    constexpr int fewestPixels = 256;
#endif
    const auto isWide = [](int channels) { return channels % panelWidth == 0 && channels <= mostChannels; };
    return convolution.side == 3 && isWide(convolution.input.channels) && isWide(convolution.outChannels) &&
           convolution.input.height * convolution.input.width >= fewestPixels;
}

void convolve(const Convolution& convolution, const float* input, const float* weights, float* output,
              Workspace& workspace)
{
    convolveWith(convolution, input, weightsOf(convolution, weights), output, workspace);
}

void findInputGradient(const Convolution& convolution, const float* byOutput, const float* weights,
                       float* byInput, Workspace& workspace)
{
    convolveWith(convolution.reversed(), byOutput, flippedWeightsOf(convolution, weights), byInput,
                 workspace);
}

void findWeightGradient(const Convolution& convolution, const float* input, const float* byOutput,
                        float* byWeights, Workspace& workspace)
{
    const Tiling tiling(convolution.input);
    const Filters sums(convolution, tiling.shares() * points, workspace);
    const Spectra inputs(convolution.input, workspace);
    const Spectra outputs(convolution.output(), workspace);
    if (workspace.isRehearsal())
        return;

    tiling.forEachBlock([&](int share, Block block, bool isFirstOfShare) {
        inputs.read<fromInput>(input, share, block);
        outputs.read<fromOutput>(byOutput, share, block);
        for (int point = 0; point < points; ++point) {
            multiply({.rows = convolution.input.channels,
                      .depth = block.count,
                      .columns = convolution.outChannels,
                      .left = inputs.at(share, point),
                      .leftRowStride = 1,
                      .leftColumnStride = inputs.tileStride(),
                      .right = {outputs.at(share, point), outputs.tileStride()},
                      .result = sums.panelsOf<float>(share * points + point),
                      .addsToResult = !isFirstOfShare});
        }
    });
    sums.joinShares(tiling.shares());
    sums.transform<toWeights>();
    sums.forEachWeight(
        [&](float value, int out, int in, int tap) { byWeights[convolution.indexOf(out, in, tap)] = value; });
}

} // namespace astarscope::cpu::winograd
