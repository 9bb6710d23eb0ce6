// astarscope._engine, which only the package itself uses. Its types are in astarscope/_engine.pyi.

#include "app/python/binding/choices.h"
#include "app/python/binding/engine/coarse_layers.h"
#include "app/python/binding/engine/heap_trimmer.h"
#include "app/python/binding/engine/passes.h"
#include "app/python/binding/errors.h"
#include "core/base/text.h"
#include "core/device/device_error.h"
#include "core/device/devices.h"
#include "core/search/validation.h"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <limits>

namespace astarscope::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

void makeOptions(SearchOptions* place, double gRatio, std::string_view moves, std::string_view horizon,
                 std::optional<std::int64_t> maxSteps)
{
    SearchOptions options{.moves = choiceNamed<Moves>("moves", moves),
                          .gRatio = gRatio,
                          .horizon = choiceNamed<Horizon>("horizon", horizon)};
    using Limits = std::numeric_limits<std::int32_t>;
    if (maxSteps)
        options.maxSteps = std::clamp<std::int64_t>(*maxSteps, Limits::min(), Limits::max());
    checkOptions(options);
    new (place) SearchOptions(options);
}

std::pair<std::size_t, std::size_t> logWidths(const SearchOptions& options, std::int64_t height,
                                              std::int64_t width)
{
    return {SearchLog::stateWords(), SearchLog::mostSteps(checkedGridSize(width, height), options)};
}

std::optional<std::string> gpuProblem(int index)
{
    try {
        openGpu(index, CudaStream{});
        return std::nullopt;
    } catch (const DeviceError& error) {
        return error.what();
    }
}

std::pair<std::string, std::int64_t> describeHost()
{
    const std::unique_ptr<Device> cpu = openCpu();
    return {cpu->info().name, cpu->memory().available};
}

void define(nb::module_& engine)
{
    nb::set_leak_warnings(false); // PyTorch does not free every graph at exit.
    nb::register_exception_translator(translateError);
    engine.attr("version") = ASTARSCOPE_VERSION;

    nb::class_<SearchOptions>(engine, "Options")
        .def("__init__", makeOptions, "g_ratio"_a, "moves"_a, "horizon"_a, "max_steps"_a.none())
        .def_ro("g_ratio", &SearchOptions::gRatio)
        .def_prop_ro("moves", [](const SearchOptions& options) { return nameOf(options.moves); })
        .def_prop_ro("horizon", [](const SearchOptions& options) { return nameOf(options.horizon); })
        .def_ro("max_steps", &SearchOptions::maxSteps)
        .def("__reduce__",
             [](const SearchOptions& options) {
                 return nb::make_tuple(nb::type<SearchOptions>(),
                                       nb::make_tuple(options.gRatio, nameOf(options.moves),
                                                      nameOf(options.horizon), options.maxSteps));
             })
        .def("log_widths", logWidths, "height"_a, "width"_a);
    nb::class_<Context>(engine, "Context")
        .def(nb::init<nb::callable, int, std::uintptr_t>(), "allocate"_a, "threads"_a = 0, "stream"_a = 0);

    // A converted array would be a copy, whose results nobody would see.
    engine.def("forward", forward, "context"_a, "options"_a, "cost"_a.noconvert(), "passable"_a.noconvert(),
               "starts"_a, "goals"_a, "log"_a.noconvert(), "histories"_a.noconvert(), "paths"_a.noconvert(),
               "heuristic"_a.noconvert() = nb::none());
    engine.def("backward", backward, "context"_a, "options"_a, "cost"_a.noconvert(), "log"_a.noconvert(),
               "upstream"_a.noconvert(), "gradient"_a.noconvert(), "heuristic"_a.noconvert() = nb::none());
    defineCoarseLayers(engine);
    engine.def("gpu_problem", gpuProblem, "index"_a);
    engine.def("describe_host", describeHost);
    engine.def(
        "parse_bytes", [](const std::string& text) { return parseBytes(text); }, "text"_a);
    engine.def("trim_heap", trimHeap);
}

} // namespace
} // namespace astarscope::python

NB_MODULE(_engine, engine)
{
    astarscope::python::define(engine);
}
