package org.accrun.compiler.interpret;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.accrun.compiler.ir.Stmt;
import org.jspecify.annotations.Nullable;

/** The threads of one group. Those that cooperate take turns in order, so only one runs at a time and runs repeat exactly. */
final class SimulatedGroup {
    private final int index;
    private final int count;
    private final boolean cooperates;
    private final List<Member> members = new ArrayList<>();
    private final Semaphore turnEnded = new Semaphore(0);
    private @Nullable Throwable fault;

    SimulatedGroup(int index, int count, int size, boolean cooperates) {
        this.index = index;
        this.count = count;
        this.cooperates = cooperates;
        for (int i = 0; i < size; i++) {
            members.add(new Member(i));
        }
    }

    static Member alone() {
        return new SimulatedGroup(0, 1, 1, false).members.getFirst();
    }

    void run(Consumer<Member> work) {
        if (!cooperates) {
            members.forEach(work);
            return;
        }
        members.forEach(member -> Thread.startVirtualThread(() -> member.live(work)));
        // After a fault, the threads that still wait are resumed so that they can end.
        for (List<Member> ready = members; !ready.isEmpty(); ready = nextReady()) {
            for (Member member : ready) {
                member.turn.release();
                turnEnded.acquireUninterruptibly();
            }
        }
        if (fault != null) {
            throw fault instanceof RuntimeException e ? e : new IllegalStateException(fault);
        }
    }

    private List<Member> nextReady() {
        List<Member> waiting =
                members.stream().filter(member -> member.waitingAt != null).toList();
        List<Member> shuffling = waiting.stream()
                .filter(member -> member.waitingAt instanceof Stmt.Shuffle
                        || (member.waitingAt instanceof Stmt.Barrier barrier && barrier.warp()))
                .toList();
        if (fault == null && !shuffling.isEmpty()) {
            shuffling.forEach(Member::receive);
            return shuffling;
        }
        if (fault == null && !members.stream().allMatch(members.getFirst()::waitsWith)) {
            fault = new IllegalStateException("not every thread of group " + index + " reaches the same barrier");
        }
        return waiting;
    }

    /** One thread. */
    final class Member {
        private final int number;
        private final Semaphore turn = new Semaphore(0);
        private @Nullable Stmt waitingAt;
        private long offered;
        private long received;

        private Member(int number) {
            this.number = number;
        }

        int threadIndex() {
            return number;
        }

        int groupIndex() {
            return index;
        }

        int groupCount() {
            return count;
        }

        /** Waits for the others at a barrier or a shuffle, and returns what a shuffle receives. */
        long meet(Stmt place, long value) {
            if (cooperates) {
                offered = value;
                waitingAt = place;
                turnEnded.release();
                awaitTurn();
            }
            return received;
        }

        private void awaitTurn() {
            turn.acquireUninterruptibly();
            waitingAt = null;
            if (fault != null) {
                throw new CancellationException();
            }
        }

        private void live(Consumer<Member> work) {
            try {
                awaitTurn();
                work.accept(this);
            } catch (RuntimeException | Error e) {
                fault = fault == null ? e : fault;
            } finally {
                turnEnded.release();
            }
        }

        private void receive() {
            int partner = number ^ (waitingAt instanceof Stmt.Shuffle shuffle ? shuffle.distance() : 0);
            if (partner < members.size() && waitsWith(members.get(partner))) {
                received = members.get(partner).offered;
            } else {
                fault = new IllegalStateException(
                        "thread " + partner + " does not take part in the shuffle of thread " + number);
            }
        }

        @SuppressWarnings("ReferenceEquality") // All barriers are equal, but stand in different places.
        private boolean waitsWith(Member other) {
            return waitingAt == other.waitingAt;
        }
    }
}
