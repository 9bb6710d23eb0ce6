#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace astarscope {

/// A Python pickle, read as inert data. Where Python would import a name or call it, this only notes that.
class Pickle {
public:
    enum class Kind {
        Other, ///< None, a float, or anything else whose value nobody here needs.
        Integer,
        Text,
        Sequence,
        Name,      ///< `text` is "module.name".
        Reference, ///< A persistent id, which is the one item.
        Object,    ///< A dictionary, or a call: then the items are the callee and its arguments.
    };

    struct Node {
        Kind kind = Kind::Other;
        std::int64_t integer = 0;
        std::string text;
        std::vector<const Node*> items;
        std::vector<std::pair<const Node*, const Node*>> entries; ///< Keys and values set on an object.
        const Node* attributes = nullptr;                         ///< What Python would pass to __setstate__.
    };

    /// Takes one pickle from the front of `bytes`. Throws InputError. Nodes may refer to each other in
    /// cycles.
    explicit Pickle(std::string_view& bytes);
    Pickle(const Pickle&) = delete;
    Pickle& operator=(const Pickle&) = delete;
    ~Pickle() = default;

    const Node& root() const { return *m_root; }
    const std::deque<Node>& nodes() const { return m_nodes; }

private:
    std::deque<Node> m_nodes;
    const Node* m_root;
};

} // namespace astarscope
