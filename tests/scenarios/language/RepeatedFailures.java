// A check that fails again and again gives a new exception each time, with its own operands and its own callers.
// flags: -XX:-OmitStackTraceInFastThrow
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

public class RepeatedFailures {
    static final int ROUNDS = 700;
    static final int KINDS = 6;
    static final Object[] VALUES = {"text", 1L, 2.0};
    static final Map<String, Integer> TALLY = new TreeMap<>();
    static RuntimeException previous;
    static Object sink;

    static RuntimeException fail(int kind, int number, int[] absent) {
        try {
            switch (kind) {
                case 0 -> sink = absent.length;
                case 1 -> sink = number / (kind - 1);
                case 2 -> sink = (new int[number % 3])[number + 2];
                case 3 -> sink = new long[-1 - number];
                case 4 -> sink = (Integer) VALUES[number % 3];
                default -> ((Object[]) new Integer[1])[0] = VALUES[number % 3];
            }
            return null;
        } catch (RuntimeException failure) {
            return failure;
        }
    }

    static String messageFor(int kind, int number) {
        String type = VALUES[number % 3].getClass().getName();
        return switch (kind) {
            case 0 -> "Cannot read the array length";
            case 1 -> "/ by zero";
            case 2 -> "Index " + (number + 2) + " out of bounds for length " + number % 3;
            case 3 -> String.valueOf(-1 - number);
            case 4 -> "class " + type + " cannot be cast to class java.lang.Integer";
            default -> type;
        };
    }

    /** Also spoils the exception, which the next one must not show. */
    static void examine(RuntimeException failure, String message, StackTraceElement[] here) {
        StackTraceElement[] trace = failure.getStackTrace();
        int callers = Math.min(here.length - 1, trace.length - 2);
        boolean isRight = failure != previous && (failure.getMessage() + " ").startsWith(message + " ")
                && failure.getCause() == null && failure.getSuppressed().length == 0
                && trace.length == Math.min(here.length + 1, 1024)
                && Arrays.equals(trace, 2, 2 + callers, here, 1, 1 + callers);
        TALLY.merge(failure.getClass().getName() + " at " + trace[0] + (isRight ? " right" : " WRONG"), 1, Integer::sum);
        previous = failure;
        failure.initCause(new Stale());
        failure.addSuppressed(new Stale());
        failure.setStackTrace(new StackTraceElement[0]);
    }

    static final class Stale extends Exception {
        Stale() {
            super(null, null, false, false);
        }
    }

    public static void failSome(int round) {
        StackTraceElement[] here = new Throwable().getStackTrace();
        for (int i = 0; i < 2 * KINDS; i++) {
            int number = i < KINDS ? round % 2 : round;
            examine(fail(i % KINDS, number, null), messageFor(i % KINDS, number), here);
        }
    }

    // These two have frames of one size, so only their code tells them apart.

    static void left(int round) {
        failSome(round);
    }

    static void right(int round) {
        failSome(round);
    }

    /** The bits of `route` choose the calls. */
    static void descend(int depth, int route, int round) {
        if (depth == 0) {
            failSome(round);
        } else if ((route & 1) == 0) {
            descend(depth - 1, route >> 1, round);
        } else {
            descend(depth - 1, route >> 1, round);
        }
    }

    public static void main(String[] args) throws Exception {
        Method reflected = RepeatedFailures.class.getMethod("failSome", int.class);
        for (int round = 0; round < ROUNDS; round++) {
            failSome(round);
            failSome(round);
            left(round);
            right(round);
            descend(4, round, round);
            if (round > ROUNDS - 8) {
                reflected.invoke(null, round);
                reflected.invoke(null, round);
                descend(1000, round, round);
                descend(1500, round, round);
                System.gc();
            }
        }
        TALLY.forEach((outcome, count) -> System.out.println(count + " " + outcome));
    }
}
