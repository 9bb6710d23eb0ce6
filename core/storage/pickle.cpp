#include "core/storage/pickle.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace astarscope {
namespace {

constexpr std::size_t referencesPerObject = 8;

/// The opcodes of protocols 2 to 5 that PyTorch's files use, under the names in Python's pickletools.
enum class Opcode : unsigned char {
    Mark = '(',
    EmptyTuple = ')',
    Stop = '.',
    BinFloat = 'G',
    BinInt = 'J',
    BinInt1 = 'K',
    BinInt2 = 'M',
    None = 'N',
    BinPersId = 'Q',
    Reduce = 'R',
    BinBytes = 'B',
    ShortBinBytes = 'C',
    BinUnicode = 'X',
    EmptyList = ']',
    Append = 'a',
    Build = 'b',
    Global = 'c',
    Appends = 'e',
    BinGet = 'h',
    LongBinGet = 'j',
    BinPut = 'q',
    LongBinPut = 'r',
    SetItem = 's',
    Tuple = 't',
    SetItems = 'u',
    EmptyDict = '}',
    Proto = 0x80,
    NewObj = 0x81,
    Tuple1 = 0x85,
    Tuple2 = 0x86,
    Tuple3 = 0x87,
    NewTrue = 0x88,
    NewFalse = 0x89,
    Long1 = 0x8a,
    ShortBinUnicode = 0x8c,
    EmptySet = 0x8f,
    AddItems = 0x90,
    StackGlobal = 0x93,
    Memoize = 0x94,
    Frame = 0x95,
};

[[noreturn]] void failAsDamaged()
{
    throw InputError("its pickle is damaged or cut off");
}

} // namespace

class Pickle::Machine {
public:
    Machine(Pickle& pickle, Rules rules) : m_pickle(pickle), m_rules(rules), m_rest(pickle.m_bytes) {}

    /// Gives the bytes after the pickle.
    std::string_view run()
    {
        for (Opcode opcode = nextOpcode(); opcode != Opcode::Stop; opcode = nextOpcode())
            execute(opcode);
        m_pickle.m_root = top();
        return m_rest;
    }

private:
    void execute(Opcode opcode)
    {
        switch (opcode) {
        case Opcode::BinGet:
            return recall(next<std::uint8_t>());
        case Opcode::LongBinGet:
            return recall(next<std::uint32_t>());
        case Opcode::BinPut:
            return remember(next<std::uint8_t>());
        case Opcode::LongBinPut:
            return remember(next<std::uint32_t>());
        case Opcode::Memoize:
            return remember(m_memo.size());
        case Opcode::Mark:
            checkCount(m_marks.size());
            m_marks.push_back(m_stack.size());
            return;
        case Opcode::Proto:
        case Opcode::Frame:
            take(opcode == Opcode::Proto ? 1 : 8);
            return;

        case Opcode::BinInt1:
            return pushInteger(next<std::uint8_t>());
        case Opcode::BinInt2:
            return pushInteger(next<std::uint16_t>());
        case Opcode::BinInt:
            return pushInteger(next<std::int32_t>());
        case Opcode::Long1:
            return pushLong(take(next<std::uint8_t>()));
        case Opcode::NewTrue:
        case Opcode::NewFalse:
            return pushInteger(opcode == Opcode::NewTrue ? 1 : 0);
        case Opcode::BinFloat:
            take(sizeof(double));
            return push({});
        case Opcode::None:
            return push({});
        case Opcode::BinUnicode:
        case Opcode::BinBytes:
            return pushText(take(next<std::uint32_t>()));
        case Opcode::ShortBinUnicode:
        case Opcode::ShortBinBytes:
            return pushText(take(next<std::uint8_t>()));
        case Opcode::EmptyTuple:
        case Opcode::EmptyList:
        case Opcode::EmptySet:
            return push({Kind::Sequence});
        case Opcode::EmptyDict:
            return push({Kind::Dictionary});
        case Opcode::Global: {
            const std::string_view module = line();
            return pushName(module, line());
        }

        case Opcode::Tuple:
            return gather(Kind::Sequence, countToMark());
        case Opcode::Tuple1:
        case Opcode::Tuple2:
        case Opcode::Tuple3:
            return gather(Kind::Sequence, 1 + static_cast<int>(opcode) - static_cast<int>(Opcode::Tuple1));
        case Opcode::BinPersId:
            return gather(Kind::Reference, 1);
        case Opcode::Append:
            return extend(1);
        case Opcode::SetItem:
            return extend(2);
        case Opcode::Appends:
        case Opcode::AddItems:
        case Opcode::SetItems:
            return extend(countToMark());
        case Opcode::StackGlobal: {
            const Object name = pop();
            return pushName(m_pickle.textOf(pop()), m_pickle.textOf(name));
        }
        case Opcode::Reduce:
        case Opcode::NewObj: {
            const Object arguments = pop();
            const Object callee = pop();
            if (!m_rules.mayNameClasses)
                failAsDamaged();
            push({Kind::Dictionary});
            m_pickle.m_calls[top()] = {callee, arguments, std::nullopt};
            return;
        }
        case Opcode::Build: {
            const Object attributes = pop();
            if (const auto call = m_pickle.m_calls.find(top()); call != m_pickle.m_calls.end())
                call->second.attributes = attributes;
            return;
        }
        default:
            throw InputError(
                concat("its pickle uses opcode ", static_cast<int>(opcode), ", which is not read"));
        }
    }

    std::string_view take(std::size_t count)
    {
        if (count > m_rest.size())
            failAsDamaged();
        const std::string_view taken(m_rest.data(), count);
        m_rest.remove_prefix(count);
        return taken;
    }

    template <class Number>
    Number next()
    {
        Number number = 0;
        std::memcpy(&number, take(sizeof number).data(), sizeof number);
        return number;
    }

    Opcode nextOpcode() { return Opcode{next<unsigned char>()}; }

    std::string_view line()
    {
        const std::string_view text = take(m_rest.find('\n'));
        take(1);
        return text;
    }

    void checkCount(std::size_t count) const
    {
        if (count >= m_rules.mostObjects)
            throw InputError(concat("its pickle holds more than ",
                                    counted(static_cast<std::int64_t>(m_rules.mostObjects), "object")));
    }

    void remember(std::size_t index)
    {
        if (index > m_pickle.m_cells.size()) // Python numbers them in turn.
            failAsDamaged();
        if (index >= m_memo.size())
            m_memo.resize(index + 1, unset);
        m_memo[index] = top();
    }

    void recall(std::size_t index)
    {
        if (index >= m_memo.size() || m_memo[index] == unset)
            failAsDamaged();
        checkCount(m_stack.size());
        m_stack.push_back(m_memo[index]);
    }

    void push(const Cell& cell)
    {
        checkCount(m_pickle.m_cells.size());
        m_stack.push_back(static_cast<Object>(m_pickle.m_cells.size()));
        m_pickle.m_cells.push_back(cell);
    }

    void pushInteger(std::int64_t value) { push({.kind = Kind::Integer, .value = value}); }

    void pushLong(std::string_view bytes)
    {
        if (bytes.size() > sizeof(std::int64_t))
            return push({});
        std::int64_t value = !bytes.empty() && static_cast<signed char>(bytes.back()) < 0 ? -1 : 0;
        std::memcpy(&value, bytes.data(), bytes.size());
        pushInteger(value);
    }

    void pushText(std::string_view text)
    {
        push({.kind = Kind::Text,
              .size = static_cast<std::uint32_t>(text.size()),
              .value = text.data() - m_pickle.m_bytes.data()});
    }

    void pushName(std::string_view module, std::string_view name)
    {
        constexpr std::size_t longest = 100; // Or one long text could be copied without end.
        std::string whole = concat(module.substr(0, longest), ".", name.substr(0, longest));
        if (!m_rules.mayNameClasses)
            throw InputError(
                concat("its pickle names the class or function ", whole, ", but may hold only data"));
        m_pickle.m_names.push_back(std::move(whole));
        push({.kind = Kind::Name, .value = std::ssize(m_pickle.m_names) - 1});
    }

    /// Replaces the top of the stack with a new object that holds it.
    void gather(Kind kind, std::size_t count)
    {
        Cell cell{kind};
        moveInto(cell, count);
        push(cell);
    }

    /// Moves the top of the stack into the object beneath.
    void extend(std::size_t count)
    {
        if (count >= m_stack.size())
            failAsDamaged();
        Cell& cell = m_pickle.m_cells[static_cast<std::size_t>(m_stack[m_stack.size() - count - 1])];
        if (cell.kind != Kind::Sequence && (cell.kind != Kind::Dictionary || count % 2 != 0))
            failAsDamaged();
        moveInto(cell, count);
    }

    void moveInto(Cell& cell, std::size_t count)
    {
        if (count > m_stack.size())
            failAsDamaged();
        std::vector<Object>& items = m_pickle.m_items;
        const std::size_t size = cell.size + count;
        if (!cell.hasSpareRoom || size > std::bit_ceil(cell.size)) {
            // Most are filled once. A long list grows by batches, with other objects' items in between.
            cell.hasSpareRoom = cell.size > 0;
            const std::int64_t first = std::ssize(items);
            const std::size_t end = items.size() + (cell.hasSpareRoom ? std::bit_ceil(size) : size);
            if (const std::size_t most = referencesPerObject * m_rules.mostObjects; end > most)
                throw InputError(concat("its pickle holds more than ",
                                        counted(static_cast<std::int64_t>(most), "reference")));
            items.resize(end);
            std::copy_n(items.begin() + cell.value, cell.size, items.begin() + first);
            cell.value = first;
        }
        std::copy_n(m_stack.end() - static_cast<std::ptrdiff_t>(count), count,
                    items.begin() + cell.value + cell.size);
        m_stack.resize(m_stack.size() - count);
        cell.size = static_cast<std::uint32_t>(size);
    }

    Object top() const
    {
        if (m_stack.empty())
            failAsDamaged();
        return m_stack.back();
    }

    Object pop()
    {
        const Object object = top();
        m_stack.pop_back();
        return object;
    }

    std::size_t countToMark()
    {
        if (m_marks.empty() || m_marks.back() > m_stack.size())
            failAsDamaged();
        const std::size_t count = m_stack.size() - m_marks.back();
        m_marks.pop_back();
        return count;
    }

    static constexpr Object unset{~0U};

    Pickle& m_pickle;
    Rules m_rules;
    std::string_view m_rest;
    std::vector<Object> m_stack;
    std::vector<std::size_t> m_marks;
    std::vector<Object> m_memo;
};

Pickle::Pickle(std::string_view& bytes, Rules rules) : m_bytes(bytes)
{
    // Growing would copy hundreds of megabytes, whereas room that stays untouched costs nothing.
    m_cells.reserve(std::min(bytes.size() / 8, rules.mostObjects));
    m_items.reserve(std::min(bytes.size() / 2, referencesPerObject * rules.mostObjects));
    bytes = Machine(*this, rules).run();
}

std::optional<std::int64_t> Pickle::integerOf(Object object) const
{
    const Cell& cell = cellOf(object);
    return cell.kind == Kind::Integer ? std::optional(cell.value) : std::nullopt;
}

std::string_view Pickle::textOf(Object object) const
{
    const Cell& cell = cellOf(object);
    if (cell.kind == Kind::Name)
        return m_names[cell.value];
    return cell.kind == Kind::Text ? m_bytes.substr(cell.value, cell.size) : std::string_view();
}

std::span<const Pickle::Object> Pickle::itemsOf(Object object) const
{
    const Cell& cell = cellOf(object);
    if (cell.kind == Kind::Text || cell.size == 0)
        return {};
    return std::span(m_items).subspan(cell.value, cell.size);
}

const Pickle::Call* Pickle::callOf(Object object) const
{
    const auto call = m_calls.find(object);
    return call == m_calls.end() ? nullptr : &call->second;
}

} // namespace astarscope
