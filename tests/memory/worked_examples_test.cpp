#include "core/memory/size_rules.h"
#include "core/records/memory_timeline.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

constexpr std::int64_t mib = mebibyte;

/// The examples reach 5 GiB, and none of them touches its memory.
class ImaginaryMemory final : public MemorySource {
    void* acquire(std::size_t /*bytes*/) override { return this; }
    void release(void* /*memory*/, std::size_t /*bytes*/) noexcept override {}
};

struct Example {
    explicit Example(std::int64_t budget = 100 * gibibyte) : allocator(memory, budget)
    {
        allocator.startJournal();
    }

    Allocation take(std::int64_t bytes) { return allocator.allocate(bytes, Owner::Maps); }
    void free(Allocation allocation) { allocator.deallocate(allocation); }
    std::int64_t operator[](const std::string& key) const { return allocator.stats().flat().at(key); }

    /// The blocks of the first segment in order, with free ones negative.
    std::vector<std::int64_t> blocks()
    {
        MemoryTimeline timeline;
        for (const MemoryChange& change : allocator.takeChanges())
            timeline.append(0, change);
        const SegmentLayout segment = timeline.layoutAt(0).front();
        std::vector<std::int64_t> sizes;
        std::int64_t end = 0;
        for (const BlockLayout& block : segment.blocks) {
            sizes.insert(sizes.end(), {end - block.offset, block.bytes});
            end = block.offset + block.bytes;
        }
        sizes.push_back(end - segment.bytes);
        std::erase(sizes, 0);
        return sizes;
    }

    ImaginaryMemory memory;
    CachingAllocator allocator;
};

} // namespace

/// Sequences whose outcome under PyTorch's allocator was observed, is asserted by its tests, or follows from
/// its rules.
class WorkedExamplesTest : public QObject {
    Q_OBJECT

private slots:
    void smallBlocksAreRoundedAndLeaveHoles()
    {
        Example example;
        example.take(40000);
        example.take(40);
        example.take(4000);
        const Allocation fourth = example.take(40);
        example.take(40);
        example.free(fourth);
        QCOMPARE(example.blocks(), (std::vector<std::int64_t>{40448, 512, 4096, -512, 512, -2051072}));
        QCOMPARE(example["allocated_bytes.all.current"], 45568);
        QCOMPARE(example["allocated_bytes.all.peak"], 46080);
        QCOMPARE(example["requested_bytes.all.current"], 44080);
        QCOMPARE(example["reserved_bytes.all.current"], 2097152);
        QCOMPARE(example["inactive_split.all.current"], 2);
        QCOMPARE(example["inactive_split_bytes.small_pool.current"], 2051584);
    }

    void aMediumBlockTakesTwentyMebibytes()
    {
        Example example;
        example.take(8519680);
        QCOMPARE(example["allocated_bytes.large_pool.current"], 8519680);
        QCOMPARE(example["reserved_bytes.all.current"], 20971520);
        QCOMPARE(example.blocks(), (std::vector<std::int64_t>{8519680, -12451840}));
    }

    void aSmallTenantPinsALargeSegment()
    {
        Example example;
        example.take(3024);
        example.take(112);
        example.take(294 * mib);
        const Allocation a = example.take(2696 * mib);
        const Allocation b = example.take(674 * mib);
        example.free(example.take(1348 * mib));
        example.free(a);
        example.take(171 * mib + mib / 2);
        example.free(b);
        QCOMPARE(example["allocated_bytes.all.current"] / mib, 465);
        QCOMPARE(example["reserved_bytes.all.current"], 5014 * mib);
        example.allocator.emptyCache();
        QCOMPARE(example["reserved_bytes.all.current"], 1644 * mib);
        QCOMPARE(example["segment.all.current"], 3);
    }

    void resettingPeaksBringsThemToTheCurrentValues()
    {
        Example example;
        const Allocation block = example.take(1024);
        QCOMPARE(example["active_bytes.all.current"], 1024);
        example.free(block);
        example.allocator.emptyCache();
        example.allocator.resetPeakStats();
        QCOMPARE(example["active_bytes.all.current"], 0);
        QCOMPARE(example["active_bytes.all.freed"], 1024);
        QCOMPARE(example["allocated_bytes.all.peak"], 0);
        QCOMPARE(example["reserved_bytes.all.peak"], 0);
    }

    void segmentSizesChangeAtTenMebibytes()
    {
        for (const auto& [bytes, segments, reserved] :
             {std::tuple{mib + 512, 1, 20 * mib}, std::tuple{10 * mib - 512, 2, 40 * mib},
              std::tuple{10 * mib + 512, 3, 36 * mib}}) {
            Example example;
            for (int block = 0; block < 3; ++block)
                example.take(bytes);
            QCOMPARE(example["segment.all.current"], segments);
            QCOMPARE(example["reserved_bytes.all.current"], reserved);
        }
    }

    void aSmallRemainderStaysWithItsBlock()
    {
        Example example;
        example.take(11 * mib);
        QCOMPARE(example["requested_bytes.all.current"], 11 * mib);
        QCOMPARE(example["allocated_bytes.all.current"], 12 * mib);
        QCOMPARE(example["reserved_bytes.all.current"], 12 * mib);
        QCOMPARE(example["inactive_split.all.current"], 0);
    }

    void splitBytesChangeOnceForEachOperation()
    {
        Example example;
        const std::array blocks{example.take(4 * mib), example.take(4 * mib), example.take(4 * mib)};
        example.free(blocks[0]);
        example.free(blocks[2]);
        example.allocator.emptyCache();
        QCOMPARE(example["inactive_split.all.current"], 2);
        QCOMPARE(example["inactive_split_bytes.all.current"], 16 * mib);
        example.free(blocks[1]);
        QCOMPARE(example.allocator.stats().inactiveSplitBytes.all, (Stat{0, 16 * mib, 24 * mib, 24 * mib}));
        QCOMPARE(example["reserved_bytes.all.current"], 20 * mib);
    }

    void aRefusedSegmentIsRetriedOnceWithAnEmptyCache()
    {
        Example example(120 * mib);
        const std::array blocks{example.take(40 * mib), example.take(40 * mib), example.take(40 * mib)};
        QVERIFY_THROWS_EXCEPTION(OutOfMemory, example.take(40 * mib));
        QCOMPARE(example["num_alloc_retries"], 1);
        QCOMPARE(example["num_ooms"], 1);
        for (const Allocation& block : blocks)
            example.free(block);
        example.take(120 * mib);
        QCOMPARE(example["num_alloc_retries"], 2);
        QCOMPARE(example["num_ooms"], 1);
        QCOMPARE(example["num_sync_all_streams"], 2);
        QCOMPARE(example["num_device_alloc"], 4);
        QCOMPARE(example["num_device_free"], 3);
        QCOMPARE(example["reserved_bytes.all.current"], 120 * mib);

        example.allocator.resetAccumulatedStats();
        for (const auto& [key, value] : example.allocator.stats().flat()) {
            if (key.starts_with("num_") || key.ends_with(".allocated") || key.ends_with(".freed"))
                QVERIFY2(value == 0, key.c_str());
        }
        QCOMPARE(example["reserved_bytes.all.peak"], 120 * mib);
    }

    void hasPyTorchsKeys()
    {
        const Example example;
        QCOMPARE(example.allocator.stats().flat().size(), 123U);
        QCOMPARE(example["max_split_size"], -1);
        QCOMPARE(example["oversize_segments.peak"], 0);
    }
};

static const bool registered = registerSuite<WorkedExamplesTest>();

} // namespace astarscope::test

#include "worked_examples_test.moc"
