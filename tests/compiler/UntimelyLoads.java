/** A field is not read ahead of a loop if a test in the loop is what shows that the object has it. */
public class UntimelyLoads {
    interface Source {
        Cell cell();
    }

    static final class Cell {
        int value = 1;
    }

    static class Holder implements Source {
        Cell cell = new Cell();

        public Cell cell() { return cell; }
    }

    static final class First extends Holder {}

    static final class Second extends Holder {}

    /** Where a Holder has its cell, this has bits that are no reference. */
    static final class Stranger implements Source {
        int bits = 0xFFFFFFF0;

        public Cell cell() { return null; }
    }

    abstract static class Copyable implements Cloneable {
        final Copyable copy() throws CloneNotSupportedException { return (Copyable) super.clone(); }

        abstract Cell cell();
    }

    static final class CopyableHolder extends Copyable {
        Cell cell = new Cell();

        Cell cell() { return cell; }
    }

    static final class CopyableStranger extends Copyable {
        int bits = 0xFFFFFFF0;

        Cell cell() { return null; }
    }

    static int left;
    static Object kept;

    /** The product comes between the check and the access, so a bad address is not taken for null. */
    static int scaled(Cell cell, int factor) {
        return cell != null ? factor * factor + cell.value : 0;
    }

    // IR after loops: 1 LoadField .cell in loop
    static int byEitherOfTwoClasses(Source source, int bits, int count) {
        if (source == null) return -1;
        int sum = 0;
        for (int i = 0; i < count; i++) {
            kept = new int[64];
            if (((i | bits) & 7) == 0) sum += source.cell().value;
        }
        return sum;
    }

    // IR after loops: 1 LoadField .cell in loop
    static int byClassOfArray(Object[] objects, int count) {
        if (objects[0] == null) return -1;
        int sum = 0;
        for (int i = 0; i < count && objects instanceof Holder[]; i++) {
            sum += scaled(((Holder[]) objects)[0].cell, count);
        }
        return sum;
    }

    // IR after loops: 1 LoadField .cell in loop
    static int byClassFromCopies(Object object, boolean isLeft, int count) {
        if (object == null) return -1;
        int way = 1;
        if (isLeft) {
            left++;
        } else {
            way = 2;
        }
        kept = object.getClass();
        if (way == 1) left += 2;
        int sum = 0;
        for (int i = 0; i < count && object.getClass() == First.class; i++) sum += scaled(((First) object).cell, count);
        return sum;
    }

    // IR after loops: 1 LoadField .cell in loop
    static int byClassOfClone(Copyable original, int bits, int count) throws CloneNotSupportedException {
        Copyable copy = original.copy();
        int sum = 0;
        for (int i = 0; i < count; i++) {
            kept = new int[64];
            if (((i | bits) & 7) == 0) sum += copy.cell().value;
        }
        return sum;
    }

    // IR after loops: no LoadField .value in loop
    static int besideTestOfAnother(Object object, Cell cell, int count) {
        int sum = 0;
        for (int i = 0; i < count && object instanceof Holder; i++) sum += cell.value;
        return sum;
    }

    // IR after loops: no ArrayLength in loop
    static int besideTestOfArray(Object[] objects, int[] values) {
        int sum = 0;
        for (int i = 0; i < 20 && objects instanceof Holder[]; i++) sum += values[i];
        return sum;
    }

    public static void main(String[] args) throws CloneNotSupportedException {
        Copyable stranger = new CopyableStranger();
        int[] values = new int[20];
        values[19] = 7;
        for (int i = 0; i < Expect.HOT; i++) {
            boolean passes = i % 4 != 0;
            Holder holder = passes ? new First() : new Second();
            Expect.equal(13, byEitherOfTwoClasses(holder, 0, 100));
            kept = stranger.copy();
            Expect.equal(13, byClassOfClone(new CopyableHolder(), 0, 100));
            Expect.equal(passes ? 8020 : 0, byClassOfArray(passes ? new Holder[] {holder} : new Object[] {holder}, 20));
            Expect.equal(passes ? 8020 : 0, byClassFromCopies(holder, i % 3 == 0, 20));
            Expect.equal(passes ? 20 : 0, besideTestOfAnother(passes ? holder : "", holder.cell, 20));
            Expect.equal(passes ? 7 : 0, besideTestOfArray(passes ? new Holder[0] : new Object[0], values));
        }
        Expect.equal(0, byClassOfArray(new Object[] {new Stranger()}, 20));
        Expect.equal(0, byClassFromCopies(new Stranger(), true, 20));
        Expect.equal(0, byEitherOfTwoClasses(new Stranger(), 1, 1_000_000));
        Expect.equal(0, byClassOfClone(stranger, 1, 1_000_000));
    }
}
