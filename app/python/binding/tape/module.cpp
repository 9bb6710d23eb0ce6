// astarscope._tape, the compact tape's work on host memory. Its types are in astarscope/_tape.pyi.
// Arrays come as addresses, since importing one would take about as long as comparing it.

#include "app/python/binding/engine/heap_trimmer.h"

#include <nanobind/nanobind.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>

namespace astarscope::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

struct Change {
    std::int32_t position;
    std::int32_t flippedBits;
};

/// Most runs of this many bytes are equal, and memcmp sees that with the widest vectors there are.
constexpr std::size_t runBytes = 512;

template <class Item>
std::span<Item> arrayAt(std::uintptr_t address, std::size_t length)
{
    return {reinterpret_cast<Item*>(address), length}; // NOLINT(performance-no-int-to-ptr)
}

template <class Word>
std::size_t findChanges(std::span<const Word> before, std::span<const Word> after, std::span<Change> log,
                        std::size_t most)
{
    constexpr std::size_t run = runBytes / sizeof(Word);
    std::size_t changes = 0;
    for (std::size_t first = 0; first < before.size() && changes <= most; first += run) {
        const std::size_t end = std::min(first + run, before.size());
        if (std::memcmp(&before[first], &after[first], (end - first) * sizeof(Word)) == 0)
            continue;
        for (std::size_t position = first; position < end; ++position) {
            const std::int32_t flipped = before[position] ^ after[position];
            if (changes < log.size())
                log[changes] = {static_cast<std::int32_t>(position), flipped};
            changes += flipped != 0 ? 1 : 0;
        }
    }
    return changes;
}

std::size_t findChangesAt(std::uintptr_t before, std::uintptr_t after, std::size_t words, int wordBytes,
                          std::uintptr_t log, std::size_t room, std::size_t most)
{
    const auto find = [&]<class Word>(Word) {
        return findChanges(arrayAt<const Word>(before, words), arrayAt<const Word>(after, words),
                           arrayAt<Change>(log, room), most);
    };
    return wordBytes == 1 ? find(std::uint8_t{}) : find(std::int32_t{});
}

void applyChangesAt(std::uintptr_t array, std::size_t words, int wordBytes, std::uintptr_t log,
                    std::size_t changes)
{
    const auto apply = [&]<class Word>(Word) {
        for (const Change change : arrayAt<const Change>(log, changes))
            arrayAt<Word>(array, words)[change.position] ^= static_cast<Word>(change.flippedBits);
    };
    wordBytes == 1 ? apply(std::uint8_t{}) : apply(std::int32_t{});
}

void define(nb::module_& tape)
{
    tape.def("find_changes", findChangesAt, "before"_a, "after"_a, "words"_a, "word_bytes"_a, "log"_a,
             "room"_a, "most"_a);
    tape.def("apply_changes", applyChangesAt, "array"_a, "words"_a, "word_bytes"_a, "log"_a, "changes"_a);
    tape.def("trim_heap", trimHeap);
}

} // namespace
} // namespace astarscope::python

NB_MODULE(_tape, tape)
{
    astarscope::python::define(tape);
}
