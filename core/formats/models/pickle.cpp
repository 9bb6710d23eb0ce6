#include "core/formats/models/pickle.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <cstring>
#include <unordered_map>

namespace astarscope {
namespace {

using Kind = Pickle::Kind;
using Node = Pickle::Node;

/// The opcodes of protocols 2 to 4 that checkpoints use, under the names in Python's pickletools.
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

class Machine {
public:
    Machine(std::string_view& bytes, std::deque<Node>& nodes) : m_bytes(bytes), m_nodes(nodes) {}

    const Node* run()
    {
        for (auto opcode = static_cast<Opcode>(number(1)); opcode != Opcode::Stop;
             opcode = static_cast<Opcode>(number(1))) {
            if (!pushValue(opcode) && !combine(opcode) && !keepBooks(opcode))
                throw InputError(
                    concat("its pickle uses opcode ", static_cast<int>(opcode), ", which is not read"));
        }
        return top();
    }

private:
    bool pushValue(Opcode opcode)
    {
        switch (opcode) {
        case Opcode::BinInt1:
        case Opcode::BinInt2:
            return push({Kind::Integer, number(opcode == Opcode::BinInt1 ? 1 : 2)});
        case Opcode::BinInt:
            return push({Kind::Integer, static_cast<std::int32_t>(number(4))});
        case Opcode::Long1:
        case Opcode::BinFloat:
            take(opcode == Opcode::Long1 ? number(1) : 8);
            return push({});
        case Opcode::None:
        case Opcode::NewTrue:
        case Opcode::NewFalse:
            return push({});
        case Opcode::BinUnicode:
        case Opcode::BinBytes:
            return push({.kind = Kind::Text, .text = std::string(take(number(4)))});
        case Opcode::ShortBinUnicode:
        case Opcode::ShortBinBytes:
            return push({.kind = Kind::Text, .text = std::string(take(number(1)))});
        case Opcode::EmptyTuple:
        case Opcode::EmptyList:
        case Opcode::EmptySet:
            return push({Kind::Sequence});
        case Opcode::EmptyDict:
            return push({Kind::Object});
        case Opcode::Global: {
            const std::string module(line());
            return pushName(module, line());
        }
        default:
            return false;
        }
    }

    bool combine(Opcode opcode)
    {
        switch (opcode) {
        case Opcode::Tuple:
            return push({.kind = Kind::Sequence, .items = popToMark()});
        case Opcode::Tuple1:
        case Opcode::Tuple2:
        case Opcode::Tuple3:
            return push({.kind = Kind::Sequence,
                         .items = pop(1 + static_cast<int>(opcode) - static_cast<int>(Opcode::Tuple1))});
        case Opcode::Reduce:
        case Opcode::NewObj:
            return push({.kind = Kind::Object, .items = pop(2)});
        case Opcode::BinPersId:
            return push({.kind = Kind::Reference, .items = pop(1)});
        case Opcode::StackGlobal: {
            const std::vector<const Node*> parts = pop(2);
            return pushName(parts[0]->text, parts[1]->text);
        }
        case Opcode::Append:
        case Opcode::Appends:
        case Opcode::AddItems:
            for (const Node* item : opcode == Opcode::Append ? pop(1) : popToMark())
                top()->items.push_back(item);
            return true;
        case Opcode::SetItem:
        case Opcode::SetItems: {
            const std::vector<const Node*> pairs = opcode == Opcode::SetItem ? pop(2) : popToMark();
            for (std::size_t i = 0; i + 1 < pairs.size(); i += 2)
                top()->entries.emplace_back(pairs[i], pairs[i + 1]);
            return true;
        }
        case Opcode::Build: {
            const Node* const attributes = pop(1).front();
            top()->attributes = attributes;
            return true;
        }
        default:
            return false;
        }
    }

    bool keepBooks(Opcode opcode)
    {
        switch (opcode) {
        case Opcode::Proto:
        case Opcode::Frame:
            take(opcode == Opcode::Proto ? 1 : 8);
            return true;
        case Opcode::Mark:
            m_marks.push_back(m_stack.size());
            return true;
        case Opcode::BinPut:
        case Opcode::LongBinPut:
        case Opcode::Memoize:
            m_memo[opcode == Opcode::Memoize ? std::ssize(m_memo)
                                             : number(opcode == Opcode::BinPut ? 1 : 4)] = top();
            return true;
        case Opcode::BinGet:
        case Opcode::LongBinGet: {
            const auto known = m_memo.find(number(opcode == Opcode::BinGet ? 1 : 4));
            if (known == m_memo.end())
                failAsDamaged();
            m_stack.push_back(known->second);
            return true;
        }
        default:
            return false;
        }
    }

    std::string_view take(std::size_t count)
    {
        if (count > m_bytes.size())
            failAsDamaged();
        const std::string_view taken = m_bytes.substr(0, count);
        m_bytes.remove_prefix(count);
        return taken;
    }

    std::int64_t number(std::size_t width)
    {
        std::uint32_t value = 0;
        std::memcpy(&value, take(width).data(), width);
        return value;
    }

    std::string_view line()
    {
        const std::string_view text = take(m_bytes.find('\n'));
        take(1);
        return text;
    }

    bool push(Node node)
    {
        constexpr std::size_t mostNodes = 2'000'000;
        if (m_nodes.size() == mostNodes)
            throw InputError(concat("its pickle holds more than ", groupDigits(mostNodes), " objects"));
        m_stack.push_back(&m_nodes.emplace_back(std::move(node)));
        return true;
    }

    bool pushName(std::string_view module, std::string_view name)
    {
        constexpr std::size_t longest = 100; // Or one long text could be copied without end.
        return push(
            {.kind = Kind::Name, .text = concat(module.substr(0, longest), ".", name.substr(0, longest))});
    }

    Node* top() const
    {
        if (m_stack.empty())
            failAsDamaged();
        return m_stack.back();
    }

    std::vector<const Node*> pop(std::size_t count)
    {
        if (count > m_stack.size())
            failAsDamaged();
        std::vector<const Node*> popped(m_stack.end() - static_cast<std::ptrdiff_t>(count), m_stack.end());
        m_stack.resize(m_stack.size() - count);
        return popped;
    }

    std::vector<const Node*> popToMark()
    {
        if (m_marks.empty())
            failAsDamaged();
        const std::size_t mark = m_marks.back();
        m_marks.pop_back();
        return pop(m_stack.size() - mark);
    }

    std::string_view& m_bytes;
    std::deque<Node>& m_nodes;
    std::vector<Node*> m_stack;
    std::vector<std::size_t> m_marks;
    std::unordered_map<std::int64_t, Node*> m_memo;
};

} // namespace

Pickle::Pickle(std::string_view& bytes) : m_root(Machine(bytes, m_nodes).run()) {}

} // namespace astarscope
