import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A store that is overwritten goes, unless something could have seen it. */
public class DeadStores {
    static final VarHandle READY;

    static {
        try {
            READY = MethodHandles.lookup().findVarHandle(DeadStores.class, "ready", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    int position;
    int ready;
    Object shared;

    // IR after unrolling: 5 StoreField in loop
    // IR after dead-stores: 2 StoreField in loop
    void fill(short[] values) {
        for (int i = 0; i < values.length; i++) values[i] = (short) position++;
    }

    // IR after dead-stores: 2 StoreField .position
    int readBetween(DeadStores other) {
        other.ready = 0;
        position = 1;
        int seen = other.position;
        position = 2;
        return seen;
    }

    // IR after dead-stores: 2 StoreField .position
    void checkBetween(int divisor) {
        position = 3;
        position = 8 / divisor;
    }

    // IR after dead-stores: 2 StoreField .position
    void releaseBetween() {
        position = 1;
        READY.setRelease(this, 1);
        position = 2;
    }

    // IR after dead-stores: 2 StoreField .position
    void publishBetween(Object value) {
        position = 1;
        shared = value;
        position = 2;
    }

    public static void main(String[] args) {
        DeadStores stores = new DeadStores();
        short[] values = new short[99];
        for (int i = 0; i < Expect.HOT; i++) {
            stores.position = i;
            stores.fill(values);
            Expect.equal(i + 99, stores.position);
            Expect.equal(i + 98, values[98]);
            Expect.equal(1, stores.readBetween(stores));
            stores.checkBetween(2);
            stores.releaseBetween();
            stores.publishBetween(values);
        }
        Expect.throwing(ArithmeticException.class, () -> stores.checkBetween(0));
        Expect.equal(3, stores.position);
    }
}
