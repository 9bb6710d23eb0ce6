#include "app/python/binding/planning/datasets.h"

#include "app/python/binding/choices.h"
#include "core/maps/endpoints.h"
#include "core/maps/planning_arrays.h"
#include "core/maps/split.h"
#include "core/storage/input_file.h"

namespace astarscope::python {
namespace {

template <class T>
auto handOver(std::vector<T> values, const std::vector<std::int64_t>& shape)
{
    auto* const owned = new std::vector<T>(std::move(values));
    const nanobind::capsule owner(owned,
                                  [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
    const std::vector<std::size_t> lengths(shape.begin(), shape.end());
    return nanobind::ndarray<nanobind::numpy, T>(owned->data(), lengths.size(), lengths.data(), owner);
}

} // namespace

nanobind::list planningArrays(const std::vector<Array<bool, 2>>& maps,
                              const std::optional<Array<std::int32_t, 2>>& goals,
                              const std::optional<std::vector<int>>& splits, std::string_view moves)
{
    Dataset data{.name = "the set", .moves = choiceNamed<Moves>("moves", moves)};
    const std::array parts{&data.train, &data.validation, &data.test};
    std::vector<Example> unsplit;
    for (std::size_t index = 0; index < maps.size(); ++index) {
        Example example{.name = concat("map ", index), .map = mapOf(maps[index])};
        namingFile(example.name, [&] {
            example.goal = goals ? Point{(*goals)(index, 0), (*goals)(index, 1)} : goalOf(example.map);
            checkEnd(example.map, "goal", example.goal, SwapHint::Yes);
        });
        (splits ? *parts.at(splits->at(index)) : unsplit).push_back(std::move(example));
    }
    splitByContent(std::move(unsplit), data);

    nanobind::list arrays;
    for (PlanningArrays& split : planningArraysOf(data)) {
        const auto shapes = split.shapes();
        arrays.append(handOver(std::move(split.maps), shapes[0]));
        arrays.append(handOver(std::move(split.goals), shapes[1]));
        arrays.append(handOver(std::move(split.policies), shapes[2]));
        arrays.append(handOver(std::move(split.distances), shapes[3]));
    }
    return arrays;
}

} // namespace astarscope::python
