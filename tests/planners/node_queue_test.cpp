#include "core/base/random.h"
#include "core/planners/guide/node_queue.h"
#include "tests/support/suite.h"

#include <set>

namespace astarscope::test {

class NodeQueueTest : public QObject {
    Q_OBJECT

private slots:
    void givesTheWantedNodesInOrder_data()
    {
        QTest::addColumn<float>("spread");
        for (const float spread : {0.5F, 12.0F, 200.0F, 1e6F, 1e30F})
            QTest::addRow("%g", spread) << spread;
    }

    void givesTheWantedNodesInOrder()
    {
        QFETCH(const float, spread);
        Random random(1);
        NodeQueue queue;
        std::set<std::pair<float, std::int32_t>> expected;
        const auto isWanted = [](std::int32_t node) { return node % 5 != 0; };
        float last = 0;
        for (std::int32_t node = 0; node < 3000 || !expected.empty();) {
            if (node < 3000 && (expected.empty() || random.chance(0.6))) {
                // As under a weighted estimate, a key may be below the last one.
                const float key =
                    std::max(last + spread * static_cast<float>(random.between(-2, 16)) / 16, 0.0F);
                queue.push({key, ++node});
                if (isWanted(node))
                    expected.emplace(key, node);
                continue;
            }
            const std::optional<NodeQueue::Entry> first = queue.pop(isWanted);
            QVERIFY(first &&
                    std::pair(first->key, first->node) == expected.extract(expected.begin()).value());
            last = first->key;
        }
        QVERIFY(!queue.pop(isWanted));
    }
};

static const bool registered = registerSuite<NodeQueueTest>();

} // namespace astarscope::test

#include "node_queue_test.moc"
