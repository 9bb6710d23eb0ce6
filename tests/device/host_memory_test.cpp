#include "core/device/devices.h"
#include "core/device/host_memory.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

DeviceMemory memoryWith(std::map<std::string, std::string> files)
{
    const Sandbox root;
    files["proc/meminfo"] = "MemTotal:  1000 kB\nMemFree: 1 kB\nMemAvailable:   800 kB\n";
    files["proc/self/status"] = "Name: x\nVmRSS:\t  30 kB\n";
    for (const auto& [name, content] : files) {
        create_directories((root / name).parent_path());
        root.write(name, content);
    }
    return readHostMemory(root / "");
}

} // namespace

class HostMemoryTest : public QObject {
    Q_OBJECT

private slots:
    void readsTheMachine()
    {
        const DeviceMemory memory =
            memoryWith({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/memory.max", "max\n"}});
        QCOMPARE((std::array{memory.used, memory.total, memory.available}),
                 (std::array<std::int64_t, 3>{30 << 10, 1000 << 10, 800 << 10}));
    }

    void heedsTheLimitOfAnAncestorGroup()
    {
        const DeviceMemory memory =
            memoryWith({{"proc/self/cgroup", "0::/job/step\n"},
                        {"sys/fs/cgroup/job/step/memory.max", "max\n"},
                        {"sys/fs/cgroup/job/memory.max", "500000\n"},
                        {"sys/fs/cgroup/job/memory.current", "300000\n"},
                        {"sys/fs/cgroup/job/memory.stat", "anon 1\ninactive_file 100000\n"}});
        QCOMPARE(memory.total, 500'000);
        QCOMPARE(memory.available, 300'000);
    }

    void heedsAContainerOnTheOlderCgroups()
    {
        const DeviceMemory memory = memoryWith({{"proc/self/cgroup", "5:cpu:/a\n4:memory:/docker/abc\n"},
                                                {"sys/fs/cgroup/memory/memory.limit_in_bytes", "400000\n"},
                                                {"sys/fs/cgroup/memory/memory.usage_in_bytes", "150000\n"}});
        QCOMPARE(memory.available, 250'000);
    }

    void refusesMoreThanTheMachineHas()
    {
        const std::unique_ptr<Device> cpu = openCpu();
        QCOMPARE(cpu->acquire(2 * cpu->memory().total), nullptr);
    }
};

static const bool registered = registerSuite<HostMemoryTest>();

} // namespace astarscope::test

#include "host_memory_test.moc"
