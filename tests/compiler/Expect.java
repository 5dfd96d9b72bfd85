import java.util.Objects;

/** For programs that check their own answers. */
final class Expect {
    /** Calls after which a method is compiled, with room to spare. */
    static final int HOT = 3000;

    private Expect() {}

    static void equal(long expected, long actual) {
        equal((Object) expected, (Object) actual);
    }

    static void equal(Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) throw new AssertionError("expected " + expected + ", got " + actual);
    }

    static void throwing(Class<? extends Throwable> expected, Runnable action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            equal(expected, thrown.getClass());
            return;
        }
        throw new AssertionError("expected " + expected);
    }
}
