// Litmus tests: outcomes that the Java memory model forbids never turn up, however the code is compiled.
// flags: -Xbatch
// timeout: 300
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Two threads run their sides of a test over the same array of fresh states. Reordering by the processor shows only if
 * they meet on one state within nanoseconds, so they wait for each other, briefly, every few states.
 */
public class MemoryOrdering {
    static final int STATES = 4096;
    static final int STRIDE = 8;
    static final int ROUNDS = 24;
    static final int SPINS = 300;
    static final VarHandle X = field("x");
    static final VarHandle Y = field("y");

    static final class State {
        final Object lock = new Object();
        int x;
        int y;
        volatile int volatileX;
        volatile int volatileY;
        volatile long wide;
        Frozen frozen;
        long scratch;
        int first;
        int second;
    }

    static final class Frozen {
        final int value;
        final int[] values;

        Frozen(int value) {
            this.value = value;
            values = new int[] {value, value};
        }
    }

    static VarHandle field(String name) {
        try {
            return MethodHandles.lookup().findVarHandle(State.class, name, int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void runSide(Consumer<State> side, State[] states, AtomicInteger mine, AtomicInteger others) {
        for (int start = 0; start < STATES; start += STRIDE) {
            int reached = mine.incrementAndGet();
            for (int spins = 0; others.get() < reached && spins < SPINS; spins++) Thread.onSpinWait();
            for (int i = start; i < start + STRIDE; i++) side.accept(states[i]);
        }
    }

    static void race(String label, Consumer<State> left, Consumer<State> right, Predicate<State> isForbidden)
            throws Exception {
        State[] states = new State[STATES];
        AtomicInteger leftProgress = new AtomicInteger();
        AtomicInteger rightProgress = new AtomicInteger();
        CyclicBarrier barrier = new CyclicBarrier(2);
        Thread other = Check.start(() -> {
            for (int round = 0; round < ROUNDS; round++) {
                barrier.await();
                runSide(right, states, rightProgress, leftProgress);
                barrier.await();
            }
        });
        int forbidden = 0;
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < STATES; i++) states[i] = new State();
            barrier.await();
            runSide(left, states, leftProgress, rightProgress);
            barrier.await();
            for (State state : states) forbidden += isForbidden.test(state) ? 1 : 0;
        }
        other.join();
        Check.print(label, forbidden + " forbidden outcomes");
    }

    /** Each side stores and then loads what the other stores: one at least sees the other. */
    static void storeThenLoad() throws Exception {
        Predicate<State> bothMissed = s -> s.first == 0 && s.second == 0;
        race("volatile store, then load",
                s -> { s.volatileX = 1; s.first = s.volatileY; },
                s -> { s.volatileY = 1; s.second = s.volatileX; }, bothMissed);
        race("setVolatile, then getVolatile",
                s -> { X.setVolatile(s, 1); s.first = (int) Y.getVolatile(s); },
                s -> { Y.setVolatile(s, 1); s.second = (int) X.getVolatile(s); }, bothMissed);
        race("a full fence between store and load",
                s -> { s.x = s.y + 2; VarHandle.fullFence(); s.first = s.y; },
                s -> { s.y = s.x + 2; VarHandle.fullFence(); s.second = s.x; }, bothMissed);
        race("compareAndSet, then getVolatile",
                s -> { X.compareAndSet(s, 0, 1); s.first = (int) Y.getVolatile(s); },
                s -> { Y.compareAndSet(s, 0, 1); s.second = (int) X.getVolatile(s); }, bothMissed);
    }

    /** Who sees the flag sees the data, even if it has read the data before, and a later store does not replace it. */
    static void publication() throws Exception {
        Predicate<State> stale = s -> s.first == 1 && s.second == 0;
        race("data, then a volatile flag",
                s -> { s.x = 1; s.volatileY = 1; s.x = 2; },
                s -> { s.scratch = s.x; s.first = s.volatileY; s.second = s.x; }, stale);
        race("data, then release and acquire",
                s -> { s.x = 1; Y.setRelease(s, 1); s.x = 2; },
                s -> { s.scratch = s.x; s.first = (int) Y.getAcquire(s); s.second = s.x; }, stale);
        race("data, then a flag under a monitor",
                s -> { s.x = 1; synchronized (s.lock) { s.y = 1; } s.x = 2; },
                s -> { s.scratch = s.x; synchronized (s.lock) { s.first = s.y; } s.second = s.x; }, stale);
        race("two reads of one volatile",
                s -> s.volatileX = 1,
                s -> { s.first = s.volatileX; s.second = s.volatileX; }, stale);
        race("final fields of an object published by a race",
                s -> s.frozen = new Frozen(s.x + 1),
                s -> {
                    Frozen frozen = s.frozen;
                    if (frozen == null) return;
                    s.first = 1;
                    s.second = frozen.values == null ? 0 : frozen.value & frozen.values[1];
                }, stale);
    }

    static void atomicity() throws Exception {
        Consumer<State> locked = s -> { synchronized (s.lock) { s.x++; } };
        race("increments under a monitor", locked, locked, s -> s.x != 2);
        Consumer<State> atomic = s -> X.getAndAdd(s, 1);
        race("getAndAdd", atomic, atomic, s -> s.x != 2);
        race("two stores under a monitor",
                s -> { synchronized (s.lock) { s.x = 1; s.y = 1; } },
                s -> { synchronized (s.lock) { s.first = s.x; s.second = s.y; } }, s -> s.first != s.second);
        race("a monitor's object is hashed meanwhile", locked, s -> s.first = s.lock.hashCode(),
                s -> s.x != 1 || s.first != s.lock.hashCode());
        race("halves of a volatile long", s -> s.wide = -1, s -> s.scratch = s.wide,
                s -> s.scratch != 0 && s.scratch != -1);
    }

    /** A load that is hoisted out of the waiting loop never sees the store. */
    static void ends(String label, Consumer<State> waiting, Consumer<State> releasing) throws Exception {
        Thread waiter = null;
        for (int round = 0; round < 3; round++) {
            State state = new State();
            waiter = Check.start(() -> waiting.accept(state));
            Thread.sleep(15);
            releasing.accept(state);
            waiter.join();
        }
        Check.print(label, waiter.getState());
    }

    static void progress() throws Exception {
        ends("waiting on a volatile", s -> { while (s.volatileX == 0) s.scratch++; }, s -> s.volatileX = 1);
        ends("waiting on getOpaque", s -> { while ((int) X.getOpaque(s) == 0) s.scratch++; }, s -> X.setOpaque(s, 1));
        ends("waiting on getAcquire", s -> { while ((int) X.getAcquire(s) == 0) s.scratch++; }, s -> X.setRelease(s, 1));
        ends("waiting under a monitor",
                s -> { for (int seen = 0; seen == 0; ) synchronized (s.lock) { seen = s.x; } },
                s -> { synchronized (s.lock) { s.x = 1; } });
    }

    public static void main(String[] args) throws Exception {
        storeThenLoad();
        publication();
        atomicity();
        progress();
    }
}
