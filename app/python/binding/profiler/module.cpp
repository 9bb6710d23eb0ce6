// astarscope._profiler, which only the package itself uses. Its types are in astarscope/_profiler.pyi.

#include "app/python/binding/choices.h"
#include "app/python/binding/errors.h"
#include "core/base/text.h"
#include "core/profiler/diagnosis.h"
#include "core/profiler/replay/replay.h"
#include "core/profiler/report.h"
#include "core/records/run_file.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>

namespace astarscope::python {
namespace {

namespace fs = std::filesystem;
using namespace nb::literals;

/// A row has a block's number, and the bytes that it asks for or, negated, gives back.
using Events = nb::ndarray<const std::int64_t, nb::shape<-1, 2>, nb::c_contig, nb::device::cpu>;

AllocationTrace traceOf(const Events& events)
{
    AllocationTrace trace;
    trace.events.reserve(events.shape(0));
    for (std::size_t row = 0; row < events.shape(0); ++row)
        trace.events.push_back({.block = static_cast<std::int32_t>(events(row, 0)), .bytes = events(row, 1)});
    return trace;
}

void defineRunFiles(nb::module_& profiler)
{
    nb::class_<RunFile>(profiler, "RunFile")
        .def("__init__",
             [](RunFile* place, const fs::path& path, std::int64_t afterEpoch, std::int64_t afterBatch,
                bool force) {
                 new (place) RunFile(path, {afterEpoch, afterBatch}, force);
             })
        .def("append",
             [](RunFile& file, const nb::bytes& lines) {
                 file.append({lines.c_str(), lines.size()});
             })
        .def("sync", &RunFile::sync)
        .def_prop_ro("descriptor", &RunFile::descriptor)
        .def_prop_ro("warning", [](const RunFile& file) { return decoded(file.warning().value_or("")); });
    profiler.def("last_epoch", [](const fs::path& path) { return progressOf(path).lastEpoch; });
}

void defineDiagnosis(nb::module_& profiler)
{
    nb::class_<Diagnosis>(profiler, "Diagnosis")
        .def("__init__",
             [](Diagnosis* place, const fs::path& path) { new (place) Diagnosis(diagnose(path)); })
        .def("report", [](const Diagnosis& diagnosis) { return reportOn(diagnosis).oneLine(); })
        .def("json",
             [](const Diagnosis& diagnosis, std::string_view at) {
                 return toJson(diagnosis, choiceNamed<HoldersAt>("at", at)).indented();
             })
        .def("in_full",
             [](const Diagnosis& diagnosis, std::string_view at) {
                 return decoded(describeInFull(diagnosis, choiceNamed<HoldersAt>("at", at)));
             })
        .def("briefly", [](const Diagnosis& diagnosis) { return decoded(describeBriefly(diagnosis)); });
}

void defineReplay(nb::module_& profiler)
{
    nb::class_<Card>(profiler, "Card")
        .def(nb::init<std::int64_t>())
        .def("allocate",
             [](Card& card, std::int32_t block, std::int64_t bytes) { return card.allocate(block, bytes); })
        .def("free", &Card::free)
        .def_prop_ro("allocated", &Card::allocated)
        .def_prop_ro("reserved", &Card::reserved);
    profiler.def(
        "peak_reserved",
        [](const Events& events, std::int64_t capacity) { return peakReservedBy(traceOf(events), capacity); },
        "events"_a, "capacity"_a = Card::unlimited);
    profiler.def("peak_mapped", [](const Events& events) { return peakMappedBy(traceOf(events)); });
    profiler.def("capacity", [](const Events& events) {
        const Capacity capacity = capacityFor(traceOf(events));
        return std::tuple(capacity.peakReserved, capacity.least, capacity.leastIfExpandable);
    });
}

} // namespace
} // namespace astarscope::python

NB_MODULE(_profiler, profiler)
{
    using namespace astarscope;
    nanobind::set_leak_warnings(false); // A tracer lives as long as the tensors that it has seen.
    nanobind::register_exception_translator(python::translateError);
    python::defineRunFiles(profiler);
    python::defineDiagnosis(profiler);
    python::defineReplay(profiler);
    profiler.attr("version") = ASTARSCOPE_VERSION;
    profiler.def("format_bytes", formatBytes);
    profiler.def("parse_bytes", [](const std::string& text) { return parseBytes(text); });
}
