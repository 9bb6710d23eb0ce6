#include "tests/standin/fiber.h"

#include <sanitizer/asan_interface.h>

#include <cstdint>

namespace standin {
namespace {

namespace context = boost::context;

constexpr std::size_t stackBytes = std::size_t{128} << 10;

#ifdef __SANITIZE_ADDRESS__
constexpr auto beforeSwitch = __sanitizer_start_switch_fiber;
constexpr auto afterSwitch = __sanitizer_finish_switch_fiber;
#else
void beforeSwitch(void** /*fakeStack*/, const void* /*bottom*/, std::size_t /*size*/) {}
void afterSwitch(void* /*fakeStack*/, const void** /*bottom*/, std::size_t* /*size*/) {}
#endif

} // namespace

Fiber::Fiber() : m_stack(context::protected_fixedsize_stack(stackBytes).allocate()) {}

Fiber::~Fiber()
{
    ASAN_UNPOISON_MEMORY_REGION(bottom(), m_stack.size);
    context::protected_fixedsize_stack(stackBytes).deallocate(m_stack);
}

void Fiber::start(const std::function<void()>& body)
{
    if (!m_isFinished) // The abandoned frames have left their red zones behind.
        ASAN_UNPOISON_MEMORY_REGION(bottom(), m_stack.size);
    // Stacks that all start at a page's edge would fight over the same few cache sets.
    const std::size_t stagger = reinterpret_cast<std::uintptr_t>(m_stack.sp) / 4096 * 704 % 4096;
    m_other = context::detail::make_fcontext(static_cast<char*>(m_stack.sp) - stagger, m_stack.size - stagger,
                                             &Fiber::enter);
    m_body = &body;
    m_isFinished = false;
}

void Fiber::resume()
{
    void* fakeStack = nullptr;
    beforeSwitch(&fakeStack, bottom(), m_stack.size);
    m_other = context::detail::jump_fcontext(m_other, this).fctx;
    afterSwitch(fakeStack, nullptr, nullptr);
}

void Fiber::suspend()
{
    void* fakeStack = nullptr;
    switchToCaller(&fakeStack);
    afterSwitch(fakeStack, &m_callerBottom, &m_callerSize);
}

__attribute__((no_sanitize("address"))) void Fiber::enter(context::detail::transfer_t from)
{
    Fiber& self = *static_cast<Fiber*>(from.data);
    afterSwitch(nullptr, &self.m_callerBottom, &self.m_callerSize);
    self.m_other = from.fctx;
    (*self.m_body)();
    self.m_isFinished = true;
    self.switchToCaller(nullptr);
}

__attribute__((no_sanitize("address"))) void Fiber::switchToCaller(void** fakeStack)
{
    beforeSwitch(fakeStack, m_callerBottom, m_callerSize);
    m_other = context::detail::jump_fcontext(m_other, nullptr).fctx;
}

} // namespace standin
