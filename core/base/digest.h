#pragma once

#include <cstdint>
#include <span>

namespace astarscope {

/// FNV-1a, which gives the same on every machine and in every release, as std::hash does not.
class Digest {
public:
    template <class T>
    void add(std::span<const T> values)
    {
        addNumber(values.size());
        for (const T value : values)
            addNumber(static_cast<std::uint64_t>(value));
    }

    void addNumber(std::uint64_t number) { m_state = (m_state ^ number) * 0x100'0000'01b3; }
    std::uint64_t value() const { return m_state; }

private:
    std::uint64_t m_state = 0xcbf2'9ce4'8422'2325;
};

} // namespace astarscope
