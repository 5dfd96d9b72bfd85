/** A lock is kept between two uses only where nothing can tell. */
public class Locks {
    int count;

    synchronized Locks add(int amount) {
        count += amount;
        return this;
    }

    // IR after allocations: 3 Lock
    // IR after locks: 1 Lock
    // IR after locks: 1 Unlock
    static int chained(Locks counter, int amount) {
        return counter.add(1).add(amount * 2).add(3).count;
    }

    // IR after locks: 2 Lock
    static boolean checksBetween(Locks counter, int[] amounts) {
        try {
            counter.add(1).add(amounts[0]);
            return false;
        } catch (NullPointerException failure) {
            return !Thread.holdsLock(counter);
        }
    }

    // IR after locks: 2 Lock
    static void differentObjects(Locks first, Locks second) {
        if (first == null || second == null) return;
        first.add(1);
        second.add(1);
    }

    /** The rare amount deoptimises inside both locks. */
    // IR after build: 1 Lock
    synchronized boolean nested(int amount) {
        synchronized (this) {
            if (amount < 0) notifyAll();
            add(amount);
        }
        return Thread.holdsLock(this);
    }

    public static void main(String[] args) {
        for (int i = 0; i < Expect.HOT; i++) {
            Locks counter = new Locks();
            Expect.equal(4 + 2 * i, chained(counter, i));
            Expect.equal(false, checksBetween(counter, new int[] {2}));
            differentObjects(counter, counter);
            Expect.equal(9 + 2 * i, counter.count);
            Expect.equal(true, counter.nested(1));
            Expect.equal(false, Thread.holdsLock(counter));
        }
        Locks last = new Locks();
        Expect.equal(true, last.nested(-1));
        Expect.equal(false, Thread.holdsLock(last));
        Expect.equal(true, checksBetween(new Locks(), null));
    }
}
