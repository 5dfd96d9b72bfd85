// Objects that the compiler has removed are needed again while the heap is full: the code goes on, handlers and all.
// HotSpot would drop those frames, so it runs without escape analysis. Siphon ignores that flag.
// flags: -Xmx8m -Xbatch -XX:-DoEscapeAnalysis
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

public class ExhaustionInHotCode {
    static final class Tally {
        long sum;
        final int[] parts = new int[3];
    }

    /** Not final, so that what it calls is not inlined. */
    static MethodHandle work;
    static Object[] hoard;
    static long caught;
    static long finished;

    static void hoard(int length) {
        for (; length > 0; length /= 2) {
            try {
                while (true) {
                    Object[] link = new Object[length];
                    link[0] = hoard;
                    hoard = link;
                }
            } catch (OutOfMemoryError e) {
                if (length == 1 && caught < 0) throw e;
            }
        }
    }

    /** The handlers have never run when this is compiled. */
    static long throwing(int value, int length) throws Throwable {
        Tally tally = new Tally();
        tally.sum = value;
        tally.parts[1] = 2 * value;
        try {
            synchronized (tally) {
                work.invokeExact(length);
            }
        } catch (OutOfMemoryError e) {
            caught = tally.sum + tally.parts[1];
        } finally {
            finished = tally.sum;
        }
        return tally.sum;
    }

    /** Nor has the branch been taken. */
    static long branching(int value, int length) throws Throwable {
        Tally tally = new Tally();
        tally.sum = value;
        work.invokeExact(length);
        if (hoard != null) tally.parts[2] = 100;
        return tally.sum + tally.parts[2];
    }

    public static void main(String[] args) throws Throwable {
        work = MethodHandles.lookup()
                .findStatic(ExhaustionInHotCode.class, "hoard", MethodType.methodType(void.class, int.class));
        for (int i = 0; i < 20_000; i++) {
            throwing(i, 0);
            branching(i, 0);
        }
        long branched = branching(5, 1 << 16);
        hoard = null;
        Check.print("after a new branch", branched);

        caught = -1;
        long returned = throwing(7, 1 << 16);
        hoard = null;
        Check.print("after an exception", Check.all(returned, caught, finished));
    }
}
