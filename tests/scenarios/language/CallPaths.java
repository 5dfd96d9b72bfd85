// Exceptions that are made at one place have the trace of their own callers, however alike those are.
// flags: -XX:-OmitStackTraceInFastThrow
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

public class CallPaths {
    static final int[] EMPTY = {};
    static Throwable last;

    /** Its constructor's frames are left out of its own trace alone. */
    static final class Outer extends RuntimeException {
        final Throwable inner = new Throwable();
    }

    static final class Other extends RuntimeException {
    }

    static Throwable make(int kind) {
        if (kind > 0) {
            return kind == 1 ? new Other() : kind == 2 ? new Outer() : new Outer().inner;
        }
        try {
            return new Error("read " + EMPTY[kind]);
        } catch (RuntimeException failure) {
            return failure;
        }
    }

    // Each bit of a route, from the lowest to the one below its highest, chooses one of two calls.

    static Throwable direct(int route, int kind) {
        if (route == 1) {
            return make(kind);
        }
        if ((route & 1) == 0) {
            return direct(route >> 1, kind);
        }
        return direct(route >> 1, kind);
    }

    interface Hop {
        Throwable go(int route, int kind);
    }

    /** Too many to be inlined, and none has a check that fails. */
    static final Hop[] HOPS = {(route, kind) -> indirect(route, kind), (route, kind) -> indirect(route, kind),
            (route, kind) -> indirect(route, kind), (route, kind) -> indirect(route, kind)};

    static Throwable indirect(int route, int kind) {
        if (route == 1) {
            return make(kind);
        }
        if ((route & 1) == 0) {
            return HOPS[route & 2].go(route >> 1, kind);
        }
        return HOPS[route & 3].go(route >> 1, kind);
    }

    static long fingerprint(long hash, Throwable throwable) {
        for (StackTraceElement frame : throwable.getStackTrace()) {
            hash = (hash * 1_000_003 + frame.getLineNumber()) * 31 + frame.getMethodName().hashCode();
        }
        return hash;
    }

    /** Most are never looked at, so that many are made between two collections. */
    static void run(String label, IntFunction<Throwable> maker) {
        List<Throwable> kept = new ArrayList<>();
        for (int i = 0; i < 60_000; i++) {
            Throwable made = maker.apply(i);
            if (i % 37 == 0) {
                kept.add(made);
            }
        }
        long hash = 0;
        for (Throwable throwable : kept) {
            hash = fingerprint(hash, throwable);
        }
        System.out.println(label + " " + hash);
    }

    /** Its frames outlive many exceptions, and a collection, while their callers start to track their paths. */
    static long spread(int height) {
        if (height == 0) {
            last = make(0);
            return 1;
        }
        if (height == 14) {
            System.gc();
        }
        long own = height == 5 ? fingerprint(0, make(0)) : 0;
        return spread(height - 1) * 31
                + spread(height - 1) + own;
    }

    public static void main(String[] args) {
        run("few routes", i -> direct(16 + i % 16, 0));
        run("all routes", i -> direct(i + 1, 0));
        run("few hops", i -> indirect(32 + i % 32, 0));
        run("all hops", i -> indirect(i + 1, 0));
        run("constructed", i -> direct(8 + i % 8, i % 3 + 1));
        run("mixed", i -> indirect(i % 1000 + 1, i % 7 % 4));
        System.out.println(spread(16));
    }
}
