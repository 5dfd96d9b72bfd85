// Lambdas, string concatenation and record methods, linked by the VM and by the library.
// flags: -Dlinker=vm
// flags: -XX:+IgnoreUnrecognizedVMOptions -XX:-LinkKnownCallSites
// jars: asm
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

public class KnownCallSites extends ArrayList<String> implements Opcodes {
    static final String PREFIX = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;";
    static final StringBuilder LOG = new StringBuilder();
    static int classes;

    interface Marker {}

    interface General<T> {
        Object apply(T value);
    }

    interface Particular {
        String apply(String value);
    }

    interface Both extends General<String>, Particular {}

    record Empty() {}

    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, int[] none) {}

    record Pair<T>(T first, T second) {}

    /** Logs each call. */
    static final class Spy {
        final String name;

        Spy(String name) {
            this.name = name;
        }

        @Override
        public boolean equals(Object other) {
            return LOG.append(name) != null;
        }

        @Override
        public int hashCode() {
            return LOG.append(name).length();
        }

        @Override
        public String toString() {
            LOG.append(name);
            return null;
        }
    }

    private String secret(long number) {
        return "secret " + number;
    }

    Supplier<String> serialisable() {
        return (Supplier<String> & Serializable) () -> secret(size());
    }

    Object[] fromInstance() {
        Function<Integer, String> own = this::secret;
        Supplier<String> inherited = super::toString;
        return Check.all(own.apply(5), inherited.get());
    }

    static Object[] shapeOf(Object lambda) {
        Class<?> type = lambda.getClass();
        return Check.all(type.getName().replaceAll("\\d+/0x\\p{XDigit}{16}", "N"), type.isHidden(), type.isSynthetic(),
                type.getModifiers(), type.getNestHost(), type.getInterfaces(), type.getDeclaredConstructors().length,
                type.getProtectionDomain() == KnownCallSites.class.getProtectionDomain(),
                Arrays.stream(type.getDeclaredFields()).map(Field::getName).toList(),
                Arrays.stream(type.getDeclaredMethods()).map(Method::getName).sorted().toList());
    }

    @SuppressWarnings("unchecked")
    static <T> T roundTrip(T value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        LOG.setLength(0);
        LOG.append(Arrays.hashCode(bytes.toByteArray()));
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static Supplier<String> constantLambda() {
        return () -> "constant";
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void lambdas(long wide, double real, byte small) {
        Supplier<String> capturing = () -> wide + " " + real + " " + small;
        Check.hot("captures", capturing::get);
        Check.print("shape", shapeOf(capturing));
        Check.print("one instance", Check.all(constantLambda() == constantLambda(), shapeOf(constantLambda())));
        Check.once("instance methods", new KnownCallSites()::fromInstance);

        IntToDoubleFunction widened = Math::sqrt;
        ToLongFunction<Character> unboxed = Character::charValue;
        IntFunction<Object> boxed = List::of;
        Function<String, Number> boxedResult = String::length;
        DoubleSupplier unboxedResult = Float.valueOf(1.5f)::floatValue;
        ToIntFunction<String> generic = Map.of("a", 1)::get;
        Predicate<String> genericTruth = Map.of("a", true)::get;
        LongConsumer dropped = Math::abs;
        BiFunction<Integer, Float, java.util.HashMap<?, ?>> constructed = java.util.HashMap::new;
        Function<List<?>, Integer> viaInterface = List::size;
        Check.hot("conversions", () -> Check.all(widened.applyAsDouble(2), unboxed.applyAsLong('\uffff'), boxed.apply(3),
                boxedResult.apply("four"), unboxedResult.getAsDouble(), generic.applyAsInt("a"), genericTruth.test("a"),
                Check.attempt(() -> dropped.accept(-1)), constructed.apply(1, 1f), viaInterface.apply(List.of())));
        Check.once("null unboxed", () -> Check.all(Check.outcome(() -> unboxed.applyAsLong(null)), Check.outcome(() -> generic.applyAsInt("b"))));
        Check.once("wrong argument", () -> ((Function) boxedResult).apply(1));

        Both bridged = (Both & Marker) text -> text + "!";
        Check.once("bridges", () -> Check.all(((General<String>) bridged).apply("a"), ((Particular) bridged).apply("b"), shapeOf(bridged)));
        Supplier<String> serial = (Supplier<String> & Serializable) () -> wide + " " + small;
        Check.once("serialised", () -> Check.all(roundTrip(serial).get(), LOG.toString(), shapeOf(serial)));
        Comparator<String> byLength = Comparator.comparingInt((ToIntFunction<String> & Serializable) String::length);
        Check.once("comparator", () -> Check.all(roundTrip(byLength).compare("a", "bb"), LOG.toString()));
        Check.once("in an interface", () -> Check.all(roundTrip(byLength.thenComparing(byLength)).compare("a", "b"), LOG.toString()));
        Check.once("in an instance", () -> Check.all(roundTrip(new KnownCallSites().serialisable()).get(), LOG.toString()));
        Check.once("not serialisable", () -> roundTrip(capturing));
        Supplier<StackTraceElement[]> trace = () -> new Throwable().getStackTrace();
        Check.print("frames", Arrays.stream(trace.get()).map(StackTraceElement::getClassName).toList());
    }

    static String escape(String text) {
        return text.chars().mapToObj(c -> c >= ' ' && c < 127 ? Character.toString(c) : "<" + c + ">").reduce("", String::concat);
    }

    static void concatenation(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {
        Object none = null;
        Check.hot("all types", () -> z + "," + b + c + s + ";" + i + j + f + d + text + none + "end");
        Check.hot("alone", () -> Check.all("" + z, "" + b, "" + c, "" + j, "" + f, "" + d, "" + none));
        Check.hot("pairs", () -> Check.all(text + none, "a" + text, text + "b", "a" + i, d + "b", text + c));
        Check.print("fresh", Check.all("" + text == text, text + text.substring(text.length()) == text));
        char wideChar = (char) (c + 0x400);
        Check.print("wide", Check.all(escape("\u00e9" + i + "\u0000"), escape("\u20ac" + i), escape("x" + wideChar + j), escape(i + "\u0001\u0002" + j)));
    }

    static void records() {
        All all = new All(true, (byte) -1, 'c', (short) -2, 3, -4L << 40, Float.NaN, -0.0, "text", null);
        All same = new All(true, (byte) -1, 'c', (short) -2, 3, -4L << 40, Float.NaN, -0.0, new String("text"), null);
        All other = new All(true, (byte) -1, 'c', (short) -2, 3, -4L << 40, Float.NaN, 0.0, "text", null);
        Check.hot("record", 2000, () -> Check.all(all.toString(), all.hashCode()));
        Check.hot("equals", () -> Check.all(all.equals(all), all.equals(same), all.equals(other), all.equals(null), all.equals("")));
        Check.print("empty", Check.all(new Empty(), new Empty().hashCode(), new Empty().equals(new Empty())));
        record Local(long value) {}
        Check.print("local", Check.all(new Local(1), new Local(1).equals(new Local(2))));
        LOG.setLength(0);
        Pair<Spy> spies = new Pair<>(new Spy("a"), new Spy("b"));
        Check.print("order", Check.all(spies.toString(), spies.hashCode(), spies.equals(new Pair<>(1, 2)), LOG.toString()));
    }

    static void generated(String label, Consumer<MethodVisitor> body) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, "Generated" + classes++, null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "get", "()Ljava/lang/Object;", null, null);
        body.accept(code);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        Check.once(label, () -> {
            Object made = MethodHandles.lookup().defineClass(writer.toByteArray()).getMethod("get").invoke(null);
            return made instanceof Supplier<?> supplier ? supplier.get() : made;
        });
    }

    static void supplier(String label, String type, String owner, String name, String descriptor, String dynamic) {
        Handle factory = new Handle(H_INVOKESTATIC, "java/lang/invoke/LambdaMetafactory", "metafactory", PREFIX
                + "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;", false);
        generated(label, code -> code.visitInvokeDynamicInsn("get", "()L" + type + ";", factory, Type.getType("()Ljava/lang/Object;"),
                new Handle(H_INVOKESTATIC, owner, name, descriptor, false), Type.getType(dynamic)));
    }

    static void recipe(String label, Object... arguments) {
        Handle factory = new Handle(H_INVOKESTATIC, "java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
                PREFIX + "Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;", false);
        generated(label, code -> {
            code.visitInsn(ICONST_5);
            code.visitInvokeDynamicInsn("concat", "(I)Ljava/lang/String;", factory, arguments);
        });
    }

    static void unusual() {
        String supplier = "java/util/function/Supplier";
        String system = "java/lang/System";
        String string = "()Ljava/lang/String;";
        supplier("by hand", supplier, "java/util/Collections", "emptyList", "()Ljava/util/List;", "()Ljava/util/List;");
        supplier("absent method", supplier, system, "absent", string, string);
        supplier("absent class", supplier, "Absent", "absent", string, string);
        supplier("private method", supplier, system, "initPhase1", "()V", string);
        supplier("no result", supplier, system, "gc", "()V", string);
        supplier("wrong result", supplier, system, "nanoTime", "()J", string);
        supplier("too few arguments", supplier, system, "getenv", "(Ljava/lang/String;)Ljava/lang/String;", string);
        supplier("not an interface", "java/lang/Thread", system, "lineSeparator", string, string);
        recipe("number as a constant", "\u0002:\u0001", 1.5);
        recipe("too many marks", "\u0001\u0001");
        recipe("too few marks", "none");
        recipe("missing constant", "\u0001\u0002");
        recipe("spare constant", "\u0001", "spare");
    }

    public static void main(String[] args) {
        lambdas(-1L << 40, 0.25, (byte) -7);
        concatenation(true, (byte) -128, 'c', (short) -300, Integer.MIN_VALUE, Long.MIN_VALUE, 1e10f, -0.0, "text");
        records();
        unusual();
    }
}
