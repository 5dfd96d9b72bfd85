import java.util.Optional;

/** What follows a merge: objects that come in on several ways, and tests that the way in has settled. */
public class Merges {
    record Pair(int first, long second) {
        Pair plus(int amount) {
            return new Pair(first + amount, second * 3);
        }
    }

    static class Cell {
        int value;

        Cell(int value) {
            this.value = value;
        }
    }

    static final Pair ONE = new Pair(1, 1);
    static final Cell SHARED = new Cell(7);
    static Object escaped;
    static Object alsoEscaped;

    // IR after threading: 1 NewInstance in loop
    // IR after allocations: no NewInstance
    static long accumulates(int count, int escapeAt) {
        Pair total = ONE;
        for (int i = 0; i < count; i++) {
            if (i == escapeAt) escaped = total;
            total = total.plus(i);
        }
        return total.first() + total.second();
    }

    // IR after allocations: no NewInstance
    static int startsFromArgument(Pair total, int count) {
        for (int i = 0; i < count; i++) total = total.plus(2);
        return total == null ? -1 : total.first();
    }

    // IR after allocations: no NewInstance
    static int startsFromNull(int[] values, boolean escapes) {
        Cell best = null;
        for (int value : values) {
            if (best == null || value > best.value) best = new Cell(value);
        }
        if (escapes) escaped = best;
        return best instanceof Cell ? best.value : -1;
    }

    // IR after allocations: no Box
    static long boxes(int count, boolean escapes) {
        Long sum = 0L;
        for (int i = 0; i < count; i++) sum += i;
        if (escapes) escaped = sum;
        return sum;
    }

    static Optional<Pair> ifEven(int value) {
        return value % 2 == 0 ? Optional.of(new Pair(value, 0)) : Optional.empty();
    }

    // IR after allocations: no NewInstance
    static int nested(int value) {
        return ifEven(value).orElse(ONE).first();
    }

    // IR after final: 1 NewInstance
    static int hasTwoNames(int value, boolean escapes) {
        Pair made = new Pair(value, 0);
        Pair chosen = value % 2 == 0 ? made : ONE;
        if (escapes) {
            escaped = made;
            alsoEscaped = chosen;
        }
        return chosen.first();
    }

    // IR after final: 1 NewInstance
    static int originalChanges(int value) {
        Cell cell = value % 2 == 0 ? new Cell(value) : SHARED;
        SHARED.value = -value;
        return cell.value;
    }

    // IR after dead-code: 2 Branch
    // IR after threading: 1 Branch
    static int testsTwice(boolean flag, int[] counts, int index) {
        int step = flag ? counts[0] : counts[1];
        int sum = step + counts[index];
        if (flag) counts[2] = sum;
        return sum - step;
    }

    // IR after dead-code: 1 Switch
    // IR after threading: no Switch
    static int switchesOnChoice(int value) {
        int kind = value % 3 == 0 ? 5 : value % 3 == 1 ? 6 : 7;
        return switch (kind) {
            case 5 -> value;
            case 6 -> -value;
            default -> 0;
        };
    }

    static boolean isText(Object value, boolean isStrict) {
        return isStrict ? value instanceof String : value instanceof CharSequence;
    }

    // IR after dead-code: 2 Select
    // IR after final: no Select
    static int testsAnswers(Object value, boolean isStrict, int[] counts) {
        return isText(value, isStrict) ? counts[0] : counts[1];
    }

    public static void main(String[] args) {
        int[] counts = {3, 4, 0};
        for (int i = 0; i < Expect.HOT; i++) {
            Expect.equal(1 + 6 + 81, accumulates(4, -1));
            Expect.equal(i + 6, startsFromArgument(new Pair(i, 0), 3));
            Expect.equal(i % 2 == 0 ? 9 : -1, startsFromNull(i % 2 == 0 ? new int[] {2, 9, 4} : new int[0], false));
            Expect.equal(190, boxes(20, false));
            Expect.equal(i % 2 == 0 ? i : 1, nested(i));
            Expect.equal(i % 2 == 0 ? i : 1, hasTwoNames(i, false));
            Expect.equal(i % 2 == 0 ? i : -i, originalChanges(i));
            Object value = i % 3 == 0 ? "text" : i % 3 == 1 ? new StringBuilder() : counts;
            Expect.equal(i % 3 <= i % 2 ? 3 : 4, testsAnswers(value, i % 2 == 0, counts));
            Expect.equal(4, testsTwice(i % 2 == 0, counts, 1));
            Expect.equal(i % 3 == 0 ? i : i % 3 == 1 ? -i : 0, switchesOnChoice(i));
        }
        Expect.equal(7, counts[2]);
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> testsTwice(true, counts, 3));
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> testsTwice(false, counts, 3));

        Expect.equal(88, accumulates(4, 0));
        Expect.equal(true, escaped == ONE);
        Expect.equal(88, accumulates(4, 3));
        Expect.equal(new Pair(4, 27), escaped);
        Expect.equal(-1, startsFromArgument(null, 0));
        Expect.equal(-1, startsFromNull(new int[0], true));
        Expect.equal(null, escaped);
        Expect.equal(0, startsFromNull(new int[] {0}, true));
        Expect.equal(0, ((Cell) escaped).value);
        Expect.equal(6, boxes(4, true));
        Expect.equal(true, escaped == Long.valueOf(6));
        Expect.equal(4950, boxes(100, true));
        Expect.equal((Object) 4950L, escaped);
        Expect.equal(2, hasTwoNames(2, true));
        Expect.equal(true, escaped == alsoEscaped);
    }
}
