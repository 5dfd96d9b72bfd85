import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Callable;

/** JNI methods give the same once they are hot, and have entries of their own. */
public class Hot {
    static native boolean asBoolean(long bits);
    static native int asInt(long bits);
    static native double mixed(float a, int b, double c, long d);
    static native float half(float x);
    static native Object second(Object first, Object second);
    native Object self();
    static native Object ownClass();
    static native String afterCollecting(String text);
    static native Object withManyReferences(Object value, int count);
    static native Object leavingFramesOpen(Object value);
    static native void raise(Throwable exception);
    static native String messageField(Throwable exception);
    static native int recurse(int depth);
    static native int registered();
    static native void register(int answer);

    static void collect() {
        for (int i = 0; i < 20; i++) Objects.requireNonNull(new byte[1000 + i]).clone();
    }

    static RuntimeException failedRangeCheck(int index) {
        try {
            return (new RuntimeException[2])[index];
        } catch (RuntimeException failure) {
            return failure;
        }
    }

    static Object outcome(Callable<?> call) {
        try {
            return call.call();
        } catch (Exception | LinkageError | StackOverflowError thrown) {
            return thrown.getClass() + " in " + (thrown instanceof Error ? "" : thrown.getStackTrace()[0].getFileName());
        }
    }

    static void check(String label, Callable<?> call) {
        Object first = outcome(call);
        for (int i = 0; i < 3000; i++) {
            if (!Objects.equals(first, outcome(call))) throw new AssertionError(label + " changed in call " + i);
        }
        System.out.println(label + ": " + first);
    }

    public static void main(String[] args) {
        System.loadLibrary("hot");
        Hot hot = new Hot();
        check("narrow", () -> Arrays.asList(asBoolean(0x180), asBoolean(0x100), asInt(0x1234_5678_9ABC_DE80L)));
        check("floating", () -> Arrays.asList(mixed(1.5f, -2, 0.25, 1L << 40), half(-3)));
        check("references", () -> Arrays.asList(second(null, "b"), second("a", null), hot.self() == hot, ownClass()));
        check("objects that move", () -> afterCollecting(new String("text")));
        check("many references", () -> withManyReferences(new String("kept"), 700));
        check("open frames", () -> leavingFramesOpen(new String("kept")));
        check("exception", () -> {
            raise(new IllegalStateException());
            return null;
        });
        check("message of a range check", () -> messageField(failedRangeCheck(7)));
        check("recursion", () -> recurse(5));
        System.out.println(outcome(() -> recurse(Integer.MAX_VALUE)));
        for (int answer : new int[] {1, 2, 0, 1}) {
            register(answer);
            check("registered", Hot::registered);
        }
        System.out.println("done");
    }
}
