package org.accrun.language.calls;

import com.oracle.truffle.api.TruffleSafepoint;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes calls take turns where one may write an array that another uses, in whichever contexts they are. Each copies the
 * array in and out, so side by side one would undo what the other wrote.
 */
final class ArrayTurns {
    private record Turn(Thread thread, List<Pointee.Heap> arrays) {}

    private static final List<Turn> TURNS = new ArrayList<>();

    private ArrayTurns() {}

    /** All arrays are taken at once, so that two calls cannot wait for each other. */
    static void take(List<Pointee.Heap> arrays) {
        TruffleSafepoint.setBlockedThreadInterruptible(null, ArrayTurns::await, arrays);
    }

    private static void await(List<Pointee.Heap> arrays) throws InterruptedException {
        synchronized (TURNS) {
            while (clashes(arrays)) {
                TURNS.wait();
            }
            TURNS.add(new Turn(Thread.currentThread(), arrays));
        }
    }

    @SuppressWarnings("ReferenceEquality") // Two calls may have equal lists.
    static void release(List<Pointee.Heap> arrays) {
        synchronized (TURNS) {
            TURNS.removeIf(turn -> turn.arrays() == arrays);
            TURNS.notifyAll();
        }
    }

    private static boolean clashes(List<Pointee.Heap> arrays) {
        for (Turn turn : TURNS) {
            for (Pointee.Heap taken : turn.arrays()) {
                if (!turn.thread().equals(Thread.currentThread())
                        && arrays.stream().anyMatch(taken::clashesWith)) {
                    return true;
                }
            }
        }
        return false;
    }
}
