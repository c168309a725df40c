package org.accrun.language.sulong;

import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The guarded stacks of the program's threads. */
final class ThreadStacks {
    private final Map<Thread, GuardedStack> stacks = new ConcurrentHashMap<>();

    /** Puts a guarded stack behind the calling thread's {@code stack}, which it has not used yet. */
    synchronized void guard(LLVMStack stack) {
        // Sulong still runs destructors after it has let go of a thread, so a stack lasts until its thread is dead.
        stacks.keySet().stream()
                .filter(thread -> !thread.isAlive())
                .toList()
                .forEach(thread -> stacks.remove(thread).release());
        if (!stacks.containsKey(Thread.currentThread())) {
            GuardedStack.reserve().ifPresent(memory -> {
                stacks.put(Thread.currentThread(), memory);
                stack.setStackPointer(memory.top());
            });
        }
    }

    boolean isInGuard(long address) {
        return stacks.values().stream().anyMatch(stack -> stack.isInGuard(address));
    }

    synchronized void release() {
        stacks.values().forEach(GuardedStack::release);
        stacks.clear();
    }
}
