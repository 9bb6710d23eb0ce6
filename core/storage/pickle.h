#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace astarscope {

/// A Python pickle, read as inert data. Where Python would import a name or call it, this only notes that.
/// Its objects are numbered from 0, and may refer to each other in cycles.
class Pickle {
public:
    enum class Object : std::uint32_t {};

    enum class Kind : std::uint8_t {
        Other, ///< None, a float, or anything else whose value nobody here needs.
        Integer,
        Text,
        Sequence,
        Dictionary, ///< Its items are keys and values by turns. So is the result of a call.
        Name,       ///< Its text is "module.name".
        Reference,  ///< A persistent id, which is its one item.
    };

    struct Call {
        Object callee;
        Object arguments;
        std::optional<Object> attributes; ///< What Python would pass to __setstate__.
    };

    struct Rules {
        std::size_t mostObjects;
        bool mayNameClasses;
    };

    /// Takes one pickle from the front of `bytes`, which must outlive this. Throws InputError.
    Pickle(std::string_view& bytes, Rules rules);

    Object root() const { return m_root; }
    std::size_t objectCount() const { return m_cells.size(); }
    Kind kindOf(Object object) const { return cellOf(object).kind; }

    // Each is empty for an object of another kind.
    std::optional<std::int64_t> integerOf(Object object) const;
    std::string_view textOf(Object object) const;
    std::span<const Object> itemsOf(Object object) const;
    const Call* callOf(Object object) const;

private:
    class Machine;

    /// Small, since a memory snapshot has millions.
    struct Cell {
        Kind kind = Kind::Other;
        bool hasSpareRoom = false; ///< Its items have room up to the next power of two.
        std::uint32_t size = 0;
        std::int64_t value = 0; ///< The integer, or where its text, its name or its items are.
    };

    const Cell& cellOf(Object object) const { return m_cells[static_cast<std::size_t>(object)]; }

    std::string_view m_bytes;
    std::vector<Cell> m_cells;
    std::vector<Object> m_items;
    std::vector<std::string> m_names;
    std::map<Object, Call> m_calls;
    Object m_root{};
};

} // namespace astarscope
