import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** Drives probe.c, which goes through the JNI function table. All that either side sees is printed. */
public class Probe {
    interface Named {
        int CONSTANT = 77;

        default String name() { return "default"; }
    }

    static class Base implements Named {
        boolean z; byte b; char c; short s; int i; volatile long j; float f; double d; Object l;
        static boolean sz; static byte sb; static char sc; static short ss; static int si; static long sj;
        static float sf; static double sd; static Object sl;

        Base() {}
        Base(int i, Object l) { this.i = i; this.l = l; }

        boolean z(boolean x) { return x; }
        byte b(byte x) { return x; }
        char c(char x) { return x; }
        short s(short x) { return x; }
        int i(int x) { return x; }
        long j(long x) { return x; }
        float f(float x) { return x; }
        double d(double x) { return x; }
        Object l(Object x) { return x; }
        void v(int x) { System.out.println("Base.v " + x); }

        static boolean sz(boolean x) { return !x; }
        static byte sb(byte x) { return (byte) (x * 2); }
        static char sc(char x) { return (char) (x * 2); }
        static short ss(short x) { return (short) (x * 2); }
        static int si(int x) { return x * 2; }
        static long sj(long x) { return x * 2; }
        static float sf(float x) { return x * 2; }
        static double sd(double x) { return x * 2; }
        static Object sl(Object x) { return "static " + x; }
        static void sv(int x) { System.out.println("Base.sv " + x); }

        @Override public String toString() { return getClass().getSimpleName() + " " + i + " " + l; }
    }

    static class Derived extends Base {
        @Override boolean z(boolean x) { return !x; }
        @Override byte b(byte x) { return (byte) ~x; }
        @Override char c(char x) { return (char) ~x; }
        @Override short s(short x) { return (short) ~x; }
        @Override int i(int x) { return ~x; }
        @Override long j(long x) { return ~x; }
        @Override float f(float x) { return -x; }
        @Override double d(double x) { return -x; }
        @Override Object l(Object x) { return "derived " + x; }
        @Override void v(int x) { System.out.println("Derived.v " + x); }
    }

    abstract static class Abstract {}

    static class Defined {}

    static class Names {
        static native int under_score();
        static native int caf\u00e9();
        static native int overloaded(int[] a, String s);
        static native int overloaded(long x);
        static native int absent(String s);
        static native int registered();
        static native int registeredOnLoad();
    }

    static native void table();
    static native void classes(ClassLoader loader, byte[] definedBytes);
    static native void calls(Base derived);
    static native void fields(Base base);
    static native void strings(String latin1, String wide);
    static native void arrays();
    static native void references();
    static native void exceptions();
    static native void reflection(Member method, Member constructor, Field field);
    static native void monitors(Object lock);
    static native void hold(Object lock, boolean enter);
    static native void buffers(ByteBuffer direct, ByteBuffer heap);
    static native void registration();
    static native void threads();
    static native void increment(int[] array);
    static native void raise(Throwable exception);
    static native int recurse(int depth);
    synchronized native boolean locked();
    static synchronized native boolean classLocked();

    static native boolean asBoolean(long bits);
    static native byte asByte(long bits);
    static native char asChar(long bits);
    static native short asShort(long bits);
    static native int asInt(long bits);
    static native float half(float x);
    static native double few(byte b, char c, short s, boolean z, long j, int i, double d);
    native String many(int a, double b, long c, float d, Object e, byte f, double g, short h, float i, char j,
            double k, boolean l, double m, Object n, float o, long p, double q, int r, float s, double t, int u, long v);

    static void print(String line) { System.out.println(line); }

    static void show(String label, Object value) {
        print(label + ": " + Arrays.deepToString(new Object[] {value}).chars()
                .collect(StringBuilder::new, (out, c) -> out.append(c >= ' ' && c < 127 ? "" + (char) c : "<" + c + ">"),
                        StringBuilder::append));
    }

    static String join(int a, double b, long c, float d, Object e, byte f, double g, short h, float i, char j,
            double k, boolean l, double m, Object n, float o, long p, double q, int r, float s, double t, int u, long v) {
        return Arrays.asList(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v).toString();
    }

    static String whoAmI() {
        Thread self = Thread.currentThread();
        return self.getName() + " daemon=" + self.isDaemon() + " group=" + self.getThreadGroup().getName();
    }

    static int fail() { throw new IllegalStateException("from Java"); }

    static int down(int depth) { return depth == 0 ? 0 : 1 + recurse(depth - 1); }

    static void attempt(String label, Callable<?> action) {
        try {
            show(label, action.call());
        } catch (Throwable thrown) {
            show(label, thrown + " at " + thrown.getStackTrace()[0]);
        }
    }

    /** Collections must wait for critical sections, and then move the array. */
    static void criticalSections() throws InterruptedException {
        int[] counts = new int[4096];
        Thread collector = new Thread(() -> {
            for (int i = 0; i < 5; i++) System.gc();
        });
        collector.start();
        int rounds = 0;
        for (; collector.isAlive(); rounds++) increment(counts);
        int expected = rounds;
        show("critical sections", Arrays.stream(counts).allMatch(count -> count == expected));
    }

    /** C code need not release monitors in the order of Java's blocks. */
    static void unstructuredLocking() {
        Object first = new Object();
        Object second = new Object();
        synchronized (first) {
            hold(second, true);
        }
        show("held from C", Arrays.asList(Thread.holdsLock(first), Thread.holdsLock(second)));
        synchronized (first) {
            hold(second, false);
            show("released from C", Arrays.asList(Thread.holdsLock(first), Thread.holdsLock(second)));
        }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("probe");
        show("property", System.getProperty("text"));
        table();
        classes(new ClassLoader(null) {}, Files.readAllBytes(Path.of(args[0], "Probe$Defined.class")));
        calls(new Derived());
        fields(new Base());
        strings("h\u00e9llo\0!", "\u4e16\u754c \ud83d\ude00");
        arrays();
        references();
        exceptions();
        reflection(Base.class.getDeclaredMethod("si", int.class),
                Base.class.getDeclaredConstructor(int.class, Object.class), Base.class.getDeclaredField("si"));
        monitors(new Object());
        unstructuredLocking();
        buffers(ByteBuffer.allocateDirect(16).put(3, (byte) 42).position(2).slice(), ByteBuffer.allocate(4));
        registration();
        threads();
        criticalSections();

        long bits = 0x1234_5678_9ABC_DE80L;
        show("narrow results", Arrays.asList(asBoolean(bits), asBoolean(0x100), asByte(bits), (int) asChar(bits),
                asShort(bits), asInt(bits), half(-3f)));
        show("few arguments", few((byte) -1, '\uffff', (short) -2, true, 1L << 40, -3, 0.5));
        show("many arguments", new Probe().many(-1, 2.5, 3L << 33, 4.5f, "five", (byte) -6, 7.5, (short) -8, 9.5f, 'j',
                11.5, true, 13.5, null, 15.5f, -16, 17.5, 18, 19.5f, 20.5, 21, 22));
        show("synchronized", Arrays.asList(new Probe().locked(), classLocked(), Thread.holdsLock(Probe.class)));
        show("names", Arrays.asList(Names.under_score(), Names.caf\u00e9(), Names.overloaded(null, null),
                Names.overloaded(0), Names.registeredOnLoad()));
        attempt("absent", () -> Names.absent(""));
        attempt("raise", () -> {
            raise(new ArithmeticException("given"));
            return null;
        });
        show("recursion", recurse(50));
        try {
            recurse(Integer.MAX_VALUE);
        } catch (StackOverflowError expected) {
            print("recursion overflows");
        }
    }
}
