/** Code relies on what the interpreter has seen, and is still right when something else turns up. */
public class Speculation {
    interface Shape {
        int sides();
    }

    static class Triangle implements Shape {
        public int sides() { return 3; }
    }

    static class Square implements Shape {
        public int sides() { return 4; }
    }

    static class Circle implements Shape {
        public int sides() { return 0; }
    }

    static class Holder {
        int count;
        long total;
        boolean isSet;
        byte[] bytes = {-1};
    }

    // IR after build: 1 Branch Equal
    // IR after build: 1 CallVirtual
    static int mostlyOneClass(Shape shape) {
        return shape.sides();
    }

    // IR after build: no Branch
    // IR after build: 1 CallVirtual
    static int evenlySpread(Shape shape) {
        return shape.sides();
    }

    // IR after build: no Guard NullOrInstance
    // IR after build: 1 Guard Equal
    static int casts(Object object) {
        return ((Shape) object).sides();
    }

    // IR after build: 1 Guard NullOrInstance
    static Shape castsNull(Object object) {
        return (Shape) object;
    }

    // Each of these accesses is also the check for null.
    // IR after lower: 1 LoadField
    // IR after lower: 2 StoreField
    // IR after lower: no And
    static int accesses(Holder first, Holder second, Holder third, Holder fourth, int[] array) {
        first.count++;
        second.total -= 5;
        if (third.isSet) return -1;
        return (fourth.bytes[0] & 0xFF) + array.length;
    }

    // IR after build: 3 NewException
    // IR after dead-code: 2 NewException
    static String catches(int[] values, int index, int divisor) {
        try {
            return values[index] / divisor > 0 ? "positive" : "other";
        } catch (IndexOutOfBoundsException ignored) {
            return "outside";
        } catch (ArithmeticException failure) {
            return failure.getMessage();
        }
    }

    // IR after dead-code: no NewException
    static String describesNull(Holder holder) {
        try {
            return holder.isSet ? "set" : "clear";
        } catch (NullPointerException failure) {
            return failure.getMessage();
        }
    }

    public static void main(String[] args) {
        Shape[] shapes = {new Triangle(), new Square(), new Circle()};
        int[] sides = {3, 4, 0};
        Holder holder = new Holder();
        for (int i = 0; i < Expect.HOT; i++) {
            int mostly = i % 20 < 2 ? i % 20 : 2;
            Expect.equal(sides[mostly], mostlyOneClass(shapes[mostly]));
            Expect.equal(sides[i % 3], evenlySpread(shapes[i % 3]));
            Expect.equal(3, casts(shapes[0]));
            Expect.equal(i % 2 == 0 ? null : shapes[0], castsNull(i % 2 == 0 ? null : shapes[0]));
            Expect.equal(new String[] {"/ by zero", "positive", "other", "outside"}[i % 4], catches(sides, i % 4, i % 4));
            Expect.equal(i % 2 == 0 ? "clear" : "Cannot read field \"isSet\" because \"<parameter1>\" is null",
                    describesNull(i % 2 == 0 ? holder : null));
            Expect.equal(258, accesses(holder, holder, holder, holder, sides));
        }
        Expect.equal(4, casts(shapes[1]));
        Expect.throwing(NullPointerException.class, () -> casts(null));
        Expect.throwing(ClassCastException.class, () -> casts("shape"));
        Expect.throwing(NullPointerException.class, () -> accesses(null, holder, holder, holder, sides));
        Expect.throwing(NullPointerException.class, () -> accesses(holder, null, holder, holder, sides));
        Expect.throwing(NullPointerException.class, () -> accesses(holder, holder, null, holder, sides));
        Expect.throwing(NullPointerException.class, () -> accesses(holder, holder, holder, null, sides));
        Expect.throwing(NullPointerException.class, () -> accesses(holder, holder, holder, holder, null));
        Expect.equal(Expect.HOT + 4, holder.count);
        Expect.equal(-5 * (Expect.HOT + 3), holder.total);
    }
}
