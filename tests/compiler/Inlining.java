import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.HashMap;

/** Which calls the builder sees through, and what happens when its guesses fail. */
public class Inlining {
    interface Shape {
        int sides();
    }

    record Triangle() implements Shape {
        public int sides() {
            return 3;
        }
    }

    record Square() implements Shape {
        public int sides() {
            return 4;
        }
    }

    record Polygon(int sides) implements Shape {}

    static class Quadrilateral implements Shape {
        public int sides() {
            return 4;
        }
    }

    static class Rhombus extends Quadrilateral {}

    static class Base {
        int value() {
            return 1;
        }
    }

    static class Late extends Base {
        static Base make() {
            return new Late();
        }

        int value() {
            return 2;
        }
    }

    static final MethodHandle MAX;

    static {
        try {
            MethodType type = MethodType.methodType(int.class, int.class, int.class);
            MAX = MethodHandles.insertArguments(MethodHandles.lookup().findStatic(Math.class, "max", type), 0, 7);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    // IR after final: no Call
    // IR after final: no LoadClass
    static int neverOverridden(Base base) {
        return base.value();
    }

    // IR after final: no Call
    // IR after final: 1 LoadClass
    static int twoReceivers(Shape shape) {
        return shape.sides();
    }

    // IR after build: no Call
    // IR after build: no Branch
    static int twoReceiversOfOneMethod(Shape shape) {
        return shape.sides();
    }

    // IR after final: 1 CallVirtual
    static int manyReceivers(Shape shape) {
        return shape.sides();
    }

    // IR after final: no Call
    // IR after final: 1 Max
    static int constantHandle(int value) throws Throwable {
        return (int) MAX.invokeExact(value);
    }

    // IR after final: no Mul
    // IR after final: 1 Guard
    static int unreachedPath(int value) {
        return value >= 0 ? value : value * value;
    }

    // IR after final: no NewArray
    static int reflective(Method max, int value) throws ReflectiveOperationException {
        return (Integer) max.invoke(null, value, 7);
    }

    /** The callee is too long to be inlined, but for its lambda. */
    // IR after build: some LoadField .table
    static int givenLambda(HashMap<String, Integer> counts, int limit) {
        return counts.merge("key", 1, (count, one) -> (count + one) % limit);
    }

    /** Three levels of itself are inlined, so its two calls become sixteen. */
    // IR after build: 16 Call
    static int recursive(int n) {
        return n < 2 ? n : recursive(n - 1) + recursive(n - 2);
    }

    // IR after final: no Call
    static String messageOfAnotherKind(IllegalStateException exception) {
        return exception.getMessage();
    }

    public static void main(String[] args) throws Throwable {
        Method max = Math.class.getMethod("max", int.class, int.class);
        Shape[] shapes = {new Triangle(), new Square(), new Polygon(5)};
        HashMap<String, Integer> counts = new HashMap<>();
        for (int i = 0; i < Expect.HOT; i++) {
            Expect.equal(1, neverOverridden(new Base()));
            Expect.equal(3 + i % 2, twoReceivers(shapes[i % 2]));
            Expect.equal(4, twoReceiversOfOneMethod(i % 2 == 0 ? new Quadrilateral() : new Rhombus()));
            Expect.equal(3 + i % 3, manyReceivers(shapes[i % 3]));
            Expect.equal(i < 7 ? 7 : i, constantHandle(i));
            Expect.equal(i, unreachedPath(i));
            Expect.equal(i < 7 ? 7 : i, reflective(max, i));
            Expect.equal((i + 1) % 7, givenLambda(counts, 7));
            Expect.equal(21, recursive(8));
            Expect.equal(4, messageOfAnotherKind(new IllegalStateException("text")).length());
        }
        Expect.equal(2, neverOverridden(Late.make()));
        Expect.equal(5, twoReceivers(shapes[2]));
        Expect.equal(3, twoReceiversOfOneMethod(shapes[0]));
        Expect.equal(3, reflective(Math.class.getMethod("min", int.class, int.class), 3));
        Expect.throwing(NullPointerException.class, () -> manyReceivers(null));
        Expect.equal(9, unreachedPath(-3));
    }
}
