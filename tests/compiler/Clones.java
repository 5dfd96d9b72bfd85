import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** An instance is cloned without the runtime, whatever its class. */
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

    public static void main(String[] args) throws Exception {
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
