// What Class, Method.invoke and reflect.Array ask of the VM, with the messages of their errors.
// flags: -ea -da:ClassQueries$Quiet -da:some... -ea:some.inner... -esa
// flags: -ea:... -da:ClassQueries$Quiet
// jars: asm
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

public class ClassQueries {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.RECORD_COMPONENT})
    @interface Mark {
        long value() default 1L << 40;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Constants {
        int i(); float f(); double d(); String s(); Class<?> c();
    }

    sealed interface Shape permits Dot, Pair {}

    record Dot() implements Shape {}

    record Pair<T>(@Mark(2) List<T> items, int size) implements Shape {}

    @Constants(i = -1, f = 1.5f, d = -0.0, s = "text", c = int[].class)
    abstract static class Quiet extends @Mark(3) Object {
        @Mark(4) String field;

        Quiet() {}

        @Mark(5) int method() throws @Mark(6) Exception { return 0; }

        static String widen(short s, long j, float f, double d) { return s + " " + j + " " + f + " " + d; }

        static void fail(String why) { throw new IllegalStateException(why); }
    }

    static Object sorted(Object[] values) {
        return values == null ? null : Arrays.stream(values).map(String::valueOf).sorted().toList();
    }

    static void relatives() {
        class Local {}
        for (Class<?> type : List.of(Shape.class, Pair.class, Local.class, new Object() {}.getClass(), Dot[].class, int.class)) {
            Check.once(type.getName(), () -> Check.all(type.getSimpleName(), type.getModifiers(), type.getDeclaringClass(),
                    type.getEnclosingMethod(), type.getNestHost(), type.getNestMembers().length, type.isRecord(),
                    sorted(type.getPermittedSubclasses()), type.getSigners(), sorted(type.getDeclaredConstructors())));
        }
        Check.once("declared", () -> sorted(ClassQueries.class.getDeclaredClasses()));
        for (var component : Pair.class.getRecordComponents()) {
            Check.once("component", () -> Check.all(component, component.getGenericSignature(), component.getAccessor(),
                    component.getAnnotations(), component.getAnnotatedType()));
        }
        Check.once("hidden from reflection", () -> Check.all(sorted(Module.class.getDeclaredFields()),
                Check.outcome(() -> Class.class.getDeclaredField("signers"))));
    }

    static void annotations() throws Exception {
        Method method = Quiet.class.getDeclaredMethod("method");
        Constants constants = Quiet.class.getAnnotation(Constants.class);
        Check.once("constants", () -> Check.all(constants.i(), constants.f(), constants.d(), constants.s(), constants.c()));
        Check.once("default", () -> Mark.class.getMethod("value").getDefaultValue());
        Check.once("type annotations", () -> Check.all(Quiet.class.getAnnotatedSuperclass(), method.getAnnotatedReturnType(),
                method.getAnnotatedExceptionTypes(), Quiet.class.getDeclaredField("field").getAnnotatedType()));
        Check.once("parameters", () -> Pair.class.getDeclaredConstructors()[0].getParameters());
    }

    static void invocation() throws Exception {
        Method widen = Quiet.class.getDeclaredMethod("widen", short.class, long.class, float.class, double.class);
        Method length = CharSequence.class.getMethod("length");
        Method fail = Quiet.class.getDeclaredMethod("fail", String.class);
        Check.once("widened", () -> widen.invoke(null, (byte) -1, 'a', Long.MAX_VALUE, 0.1f));
        Messages.of("char to short", () -> widen.invoke(null, 'a', 1, 1, 1));
        Messages.of("null to primitive", () -> widen.invoke(null, null, 1, 1, 1));
        Messages.of("too few", () -> widen.invoke(null));
        Messages.of("wrong class", () -> fail.invoke(null, 1));
        Messages.of("thrown", () -> fail.invoke(null, "why"));
        Check.once("through interface", () -> length.invoke(new StringBuilder("abc")));
        Messages.of("wrong receiver", () -> length.invoke(1));
        Check.once("on an array", () -> Object.class.getMethod("getClass").invoke(new int[0]));
        Messages.of("abstract", () -> Quiet.class.getDeclaredConstructor().newInstance());
    }

    static void arrays() {
        Check.once("get", () -> Check.all(Array.get(new char[] {'a'}, 0), Array.getDouble(new long[] {-3}, 0),
                Array.getInt(new char[] {'\uffff'}, 0), Array.getBoolean(new boolean[] {true}, 0)));
        Check.once("set", () -> {
            float[] floats = new float[3];
            Array.setByte(floats, 0, (byte) -1);
            Array.set(floats, 1, 1L << 40);
            Array.setFloat(floats, 2, 0.5f);
            return Arrays.toString(floats);
        });
        Messages.of("no array", () -> Array.getLength("text"));
        Messages.of("index", () -> Array.get(new int[1], 1));
        Messages.of("narrowing", () -> Array.getInt(new long[1], 0));
        Messages.of("not primitive", () -> Array.getInt(new Integer[] {1}, 0));
        Messages.of("not primitive", () -> Array.setInt(new Integer[1], 0, 1));
        Messages.of("element", () -> Array.set(new String[1], 0, 1));
        Messages.of("null element", () -> Array.set(new int[1], 0, null));
        Messages.of("negative", () -> Array.newInstance(String.class, 0, -2));
        Messages.of("void", () -> Array.newInstance(void.class, 1));
        Messages.of("no dimensions", () -> Array.newInstance(int.class, new int[0]));
        Messages.of("too many dimensions", () -> Array.newInstance(int[].class, new int[255]));
    }

    static void generated() throws Throwable {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_ABSTRACT, "Liar", null, Asm.OBJECT, null);
        writer.visitInnerClass("Liar", "java/lang/String", "Liar", Opcodes.ACC_STATIC);
        writer.visitNestMember("Missing");
        writer.visitNestMember("java/lang/String");
        writer.visitPermittedSubclass("Missing");
        MethodVisitor method = writer.visitMethod(Opcodes.ACC_ABSTRACT, "m", "(I)V", null, null);
        method.visitParameter("a;b", 0);
        Class<?> liar = new Asm.Loader().define(writer.toByteArray());
        Messages.of("false outer class", liar::getDeclaringClass);
        Check.once("false relatives", () -> Check.all(liar.getNestMembers(), liar.getPermittedSubclasses()));
        Messages.of("bad parameter", () -> liar.getDeclaredMethods()[0].getParameters());

        byte[] bytes = new Asm("Guest", Asm.OBJECT).field("static final x", "I").constructor().bytes();
        Class<?> hidden = MethodHandles.lookup()
                .defineHiddenClass(bytes, true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
        Check.once("hidden", () -> Check.all(hidden.isHidden(), hidden.getNestHost(), hidden.getName().startsWith("Guest/0x"),
                hidden.getConstructor().newInstance().getClass() == hidden));
        Check.once("defined", () -> MethodHandles.lookup().defineClass(bytes) == Class.forName("Guest"));
    }

    static void assertions() {
        Check.once("assertions", () -> Check.all(ClassQueries.class.desiredAssertionStatus(), Quiet.class.desiredAssertionStatus(),
                String.class.desiredAssertionStatus(), int[].class.desiredAssertionStatus()));
        for (String name : List.of("some/A", "some/other/A", "some/inner/deep/A", "someone/A")) {
            Asm.Loader loader = new Asm.Loader();
            Class<?> type = loader.define(new Asm(name, Asm.OBJECT).bytes());
            boolean fromVm = type.desiredAssertionStatus();
            loader.setClassAssertionStatus("Unrelated", true); // Makes the loader copy the VM's rules.
            Check.print(name, Check.all(fromVm, type.desiredAssertionStatus()));
        }
    }

    public static void main(String[] args) throws Throwable {
        relatives();
        annotations();
        invocation();
        arrays();
        generated();
        assertions();
    }
}
