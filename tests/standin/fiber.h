#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <functional>

namespace standin {

/// A function on a stack of its own, which can be suspended, and abandoned at any point without unwinding.
/// Boost's fiber class can do neither the latter nor tell AddressSanitizer of a switch, hence its lower
/// layer.
class Fiber {
public:
    Fiber();
    Fiber(const Fiber&) = delete;
    Fiber& operator=(const Fiber&) = delete;
    ~Fiber();

    /// `body` must outlive the run.
    void start(const std::function<void()>& body);

    /// Runs until suspend() or the body's end.
    void resume();
    void suspend();

    bool isFinished() const { return m_isFinished; }

private:
    static void enter(boost::context::detail::transfer_t from);
    void switchToCaller(void** fakeStack);
    void* bottom() const { return static_cast<char*>(m_stack.sp) - m_stack.size; }

    boost::context::stack_context m_stack;
    boost::context::detail::fcontext_t m_other = nullptr; ///< Whichever side is not running.
    const std::function<void()>* m_body = nullptr;
    bool m_isFinished = true;
    const void* m_callerBottom = nullptr;
    std::size_t m_callerSize = 0;
};

} // namespace standin
