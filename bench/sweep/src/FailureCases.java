import java.util.ArrayList;
import java.util.List;

/** Exceptions that the VM raises in hot code, and that the program keeps. By default HotSpot leaves these empty. */
final class FailureCases extends Sweep {
    private interface Reader {
        int read(int[] values, int index);
    }

    private int outside;
    private int paths;

    private int readOrKeep(int index) {
        try {
            return ints[index];
        } catch (ArrayIndexOutOfBoundsException e) {
            escaped = e;
            return 1;
        }
    }

    private long readPastEnd() {
        long sum = 0;
        for (int i = 0; i < 200; i++) {
            sum += readOrKeep(900 + i);
        }
        return sum;
    }

    private static long below(int depth, Case body) throws Throwable {
        return depth == 0 ? body.run() : 1 + below(depth - 1, body);
    }

    private long failInLeaves(int height) {
        return height < 2 ? readOrKeep(-1) : failInLeaves(height - 1) + failInLeaves(height - 2);
    }

    /** Each bit chooses one of two call sites, so each number has a stack trace of its own. */
    private long failAfterTurns(int depth, int turns) {
        if (depth == 0) {
            return readOrKeep(-1);
        }
        return (turns & 1) == 0 ? 1 + failAfterTurns(depth - 1, turns >> 1) : failAfterTurns(depth - 1, turns >> 1) + 1;
    }

    @Override
    void cases() throws Throwable {
        String[] names = new String[200];
        Object[] mixed = new Object[200];
        for (int i = 0; i < 200; i += 2) {
            mixed[i] = names[i] = words[i];
            mixed[i + 1] = i % 4 == 0 ? ints : longs;
        }
        time("null", () -> {
            long sum = 0;
            for (String name : names) {
                try {
                    sum += name.length();
                } catch (NullPointerException e) {
                    escaped = e;
                }
            }
            return sum;
        });
        time("cast", () -> {
            long sum = 0;
            for (Object item : mixed) {
                try {
                    sum += ((String) item).length();
                } catch (ClassCastException e) {
                    escaped = e;
                }
            }
            return sum;
        });
        time("listed", () -> {
            List<Exception> failures = new ArrayList<>();
            for (int i = 0; i < 200; i++) {
                try {
                    escaped = words[100 / (ints[i] & 1)];
                } catch (ArithmeticException e) {
                    failures.add(e);
                }
            }
            return failures.size();
        });
        time("deep-loop", () -> below(100, this::readPastEnd));
        Reader[] catchers = {(a, i) -> readOrKeep(-1), (a, i) -> i, (a, i) -> -i, (a, i) -> a[i]};
        Case oneForEachCall = () -> {
            long sum = 0;
            for (int i = 0; i < 400; i++) {
                sum += catchers[i & 3].read(ints, i);
            }
            return sum;
        };
        time("calls", oneForEachCall);
        time("deep-calls", () -> below(100, oneForEachCall));
        Reader[] throwers = {(a, i) -> a[-1], (a, i) -> i, (a, i) -> -i, (a, i) -> a[i]};
        time("from-callee", () -> {
            long sum = 0;
            for (int i = 0; i < 400; i++) {
                try {
                    sum += throwers[i & 3].read(ints, i);
                } catch (RuntimeException e) {
                    escaped = e;
                }
            }
            return sum;
        });
        time("new-messages", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += readOrKeep(--outside | Integer.MIN_VALUE);
            }
            return sum;
        });
        time("many-traces", () -> failInLeaves(10));
        time("unique-traces", () -> failAfterTurns(25, paths++));
    }
}
