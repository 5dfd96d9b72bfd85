// Dynamic constants, method-handle and method-type constants, and bootstrap methods of one's own.
// jars: asm
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

public class DynamicConstants implements Opcodes {
    static final String PREFIX = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
    static final Handle CONSTANT = own("constant", PREFIX + "Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object;");
    static final Handle SITE = own("site", PREFIX + "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;");

    static int bootstraps;
    static int classes;

    static Handle own(String name, String descriptor) {
        return new Handle(H_INVOKESTATIC, "DynamicConstants", name, descriptor, false);
    }

    static Object constant(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        bootstraps++;
        return switch (name) {
            case "first" -> arguments[0];
            case "null" -> null;
            case "array" -> new int[] {1, 2};
            case "fails" -> throw new IllegalStateException();
            case "error" -> throw new AssertionError();
            default -> Arrays.deepToString(arguments);
        };
    }

    static CallSite site(MethodHandles.Lookup lookup, String name, MethodType type, Object... arguments) {
        Object value = constant(lookup, name, Object.class, arguments);
        return value == null ? null : new ConstantCallSite(MethodHandles.constant(String.class, value));
    }

    /** Runs a method that has this body twice. */
    static void run(String label, String result, Consumer<MethodVisitor> body) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, "Generated" + classes++, null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "get", "()" + result, null, null);
        body.accept(code);
        code.visitInsn(Type.getType(result).getOpcode(IRETURN));
        code.visitMaxs(0, 0);
        Method get = MethodHandles.lookup().defineClass(writer.toByteArray()).getMethod("get");
        bootstraps = 0;
        Check.print(label, Check.all(Check.outcome(() -> get.invoke(null)), again(get), bootstraps));
    }

    /** Whether a repeated error keeps its cause is up to the VM. */
    static Object again(Method get) throws IllegalAccessException {
        try {
            return get.invoke(null);
        } catch (InvocationTargetException e) {
            return e.getCause().getClass();
        }
    }

    static ConstantDynamic dynamic(String name, String type, Object... arguments) {
        return new ConstantDynamic(name, type, CONSTANT, arguments);
    }

    static void load(String label, Object constant) throws Exception {
        String type = constant instanceof ConstantDynamic dynamic ? dynamic.getDescriptor() : "Ljava/lang/Object;";
        run(label, type, code -> code.visitLdcInsn(constant));
    }

    static void call(String name, String descriptor, Object... arguments) throws Exception {
        run("site " + name, "Ljava/lang/Object;", code -> code.visitInvokeDynamicInsn(name, descriptor, SITE, arguments));
    }

    public static void main(String[] args) throws Exception {
        String object = "Ljava/lang/Object;";
        load("long", dynamic("first", "J", -1L << 50));
        load("double", dynamic("first", "D", -0.0));
        load("widened", dynamic("first", "F", 3));
        load("byte", dynamic("first", "B", -3));
        load("boolean", dynamic("first", "Z", 1));
        load("null", dynamic("null", object));
        load("null as int", dynamic("null", "I"));
        load("all kinds", dynamic("list", object, 1, 2f, 3L, 4.0, "five", Type.getType("[I"), Type.getType("(I)V"), SITE));
        load("nested", dynamic("list", object, dynamic("first", "C", 65), dynamic("first", "S", -2), dynamic("null", object)));
        load("only null", dynamic("list", object, dynamic("null", object)));
        load("only an array", dynamic("list", object, dynamic("array", "[I")));
        load("wrong type", dynamic("first", "Ljava/lang/String;", 1));
        load("exception", dynamic("fails", object));
        load("error", dynamic("error", object));
        load("absent type", dynamic("list", object, dynamic("null", "LAbsent;")));

        load("method type", Type.getType("([JLjava/lang/String;)D"));
        load("absent parameter", Type.getType("(LAbsent;)V"));
        load("inaccessible parameter", Type.getType("(Ljava/lang/StringConcatHelper;)V"));
        load("getter", new Handle(H_GETSTATIC, "DynamicConstants", "classes", "I", false));
        load("constructor", new Handle(H_NEWINVOKESPECIAL, "java/lang/StringBuilder", "<init>", "(I)V", false));
        load("invoker", new Handle(H_INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invoke", "(I)J", false));
        load("absent method", own("absent", "()V"));
        load("private method", new Handle(H_INVOKESTATIC, "java/lang/System", "initPhase1", "()V", false));
        load("not an interface", new Handle(H_INVOKESTATIC, "java/lang/System", "gc", "()V", true));

        call("list", "()Ljava/lang/String;", 1, dynamic("first", "J", 2L));
        call("list", "()Ljava/lang/Object;");
        call("null", "()Ljava/lang/String;");
        call("fails", "()Ljava/lang/String;");
        call("error", "()Ljava/lang/String;");
    }
}
