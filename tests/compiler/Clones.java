import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** An instance or an array of objects is copied without the runtime, whatever its class. */
public class Clones {
    abstract static class Page implements Cloneable {
        final long position;
        Object owner;

        Page(long position) {
            this.position = position;
            owner = "page " + position;
        }

        Page copy() throws CloneNotSupportedException {
            return (Page) super.clone();
        }
    }

    static class Leaf extends Page {
        byte count = -7;

        Leaf(long position) {
            super(position);
        }
    }

    static class Branch extends Page {
        long a, b, c, d, e, f, g, h, i, j, k = -1;
        int[] children = {4, 5};

        Branch(long position) {
            super(position);
        }
    }

    static class Mapped extends Leaf {
        static final CountDownLatch FINALIZED = new CountDownLatch(2);

        Mapped() {
            super(0);
        }

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            FINALIZED.countDown();
        }
    }

    // IR after build: 1 NewInstance
    // IR after build: 1 CallLeaf
    // IR after build: 1 Call
    static Page disowned(Page page) throws CloneNotSupportedException {
        Page copy = page.copy();
        if (copy.owner != page.owner) throw new AssertionError();
        copy.owner = null;
        return copy;
    }

    // IR after final: no NewArray
    static int appended(String first, String second) {
        String[] longer = Arrays.copyOf(new String[] {first}, 3);
        longer[1] = second;
        return longer[0].length() + longer[1].length() + (longer[2] == null ? 10 : 0);
    }

    // IR after build: 1 NewArray
    // IR after build: 1 CallLeaf
    static Object[] slice(Object[] values, int from, int to) {
        return Arrays.copyOfRange(values, from, to);
    }

    static void checkArrays() {
        for (int i = 0; i < Expect.HOT; i++) {
            Expect.equal(13, appended("a", "bc"));
            Object[] values = i % 2 == 0 ? new Integer[] {1, 2, 3} : new Number[] {1, 2L, 3};
            Expect.equal(values.getClass(), slice(values, 0, 0).getClass());
            Expect.equal("[2, 3, null]", Arrays.toString(slice(values, 1, 4)));
            Expect.equal("[1, 2]", Arrays.toString(slice(values, 0, 2)));
            Expect.equal("[null]", Arrays.toString(slice(values, 3, 4)));
        }
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> slice(new String[3], 4, 5));
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> slice(new String[3], -1, 2));
        Expect.throwing(IllegalArgumentException.class, () -> slice(new String[3], 2, 1));
        Expect.throwing(NullPointerException.class, () -> slice(null, 0, 0));
    }

    public static void main(String[] args) throws Exception {
        checkArrays();
        for (int i = 0; i < 100 * Expect.HOT; i++) {
            Page page = i % 2 == 0 ? new Leaf(i) : new Branch(i);
            Page copy = disowned(page);
            Expect.equal(page.getClass(), copy.getClass());
            Expect.equal(i, copy.position);
            Expect.equal(null, copy.owner);
            Expect.equal("page " + i, page.owner);
            Expect.equal(i % 2 == 0 ? -7 : 4, copy instanceof Branch branch ? branch.k + branch.children[1]
                    : ((Leaf) copy).count);
        }
        disowned(new Mapped());
        System.gc();
        Expect.equal(true, Mapped.FINALIZED.await(60, TimeUnit.SECONDS));
    }
}
