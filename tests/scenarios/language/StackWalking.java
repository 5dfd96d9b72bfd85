// StackWalker's options and batches, and the lifetime of the classes in a stack trace.
// jars: asm
import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

public class StackWalking {
    static final StackWalker CLASSES = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

    public static List<String> names(StackWalker walker) {
        return walker.walk(frames -> frames.limit(3).map(StackFrame::getMethodName).toList());
    }

    static <T> T below(int depth, Supplier<T> action) {
        return depth == 0 ? action.get() : below(depth - 1, action);
    }

    public static final class Callee {
        public static Class<?> caller() {
            return CLASSES.getCallerClass();
        }
    }

    static final class Described {
        final Object[] frame = CLASSES.walk(Stream::findFirst)
                .map(f -> Check.all(f, f.getDeclaringClass(), f.getMethodType(), f.getDescriptor(), f.getByteCodeIndex(),
                        f.getFileName(), f.isNativeMethod())).get();
    }

    static WeakReference<ClassLoader> failIn(Throwable[] thrown) throws Exception {
        Asm.Loader loader = new Asm.Loader(new Asm("public Brief", Asm.OBJECT).method("public static f()V", "aconst_null; athrow"));
        try {
            loader.loadClass("Brief").getMethod("f").invoke(null);
        } catch (ReflectiveOperationException e) {
            thrown[0] = e.getCause();
        }
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Throwable {
        for (Set<Option> options : List.of(Set.<Option>of(), Set.of(Option.SHOW_REFLECT_FRAMES))) {
            StackWalker walker = StackWalker.getInstance(options);
            Check.print("reflected " + options, StackWalking.class.getMethod("names", StackWalker.class).invoke(null, walker));
            Check.hot("lambda " + options, 2000, () -> names(walker));
        }
        Check.once("hidden frames", () -> names(StackWalker.getInstance(Option.SHOW_HIDDEN_FRAMES)));
        Check.print("frame", new Described().frame);
        for (int depth : new int[] {0, 5, 6, 7, 13, 14, 15, 63, 2000}) {
            Check.print("depth " + depth, below(depth, () -> CLASSES.walk(Stream::count)));
        }
        Check.print("an outer walk goes on inside an inner one",
                below(200, () -> CLASSES.walk(outer -> below(30, () -> CLASSES.walk(inner -> outer.count())))));
        Messages.of("a walk that has ended", () -> CLASSES.walk(frames -> frames).count());
        Messages.of("a walk that throws", () -> CLASSES.walk(frames -> Integer.valueOf("x")));

        Check.hot("caller", 2000, () -> Callee.caller());
        Check.hot("caller by reflection", 40, () -> Callee.class.getMethod("caller").invoke(null));
        Check.once("caller by handle", () -> (Class<?>) MethodHandles.lookup()
                .findStatic(Callee.class, "caller", MethodType.methodType(Class.class)).invokeExact());
        Messages.of("no option", () -> StackWalker.getInstance().getCallerClass());
        Check.hot("caller-sensitive", () -> MethodHandles.lookup().lookupClass());
        Check.hot("caller-sensitive by reflection", 40, () -> MethodHandles.class.getMethod("lookup").invoke(null).toString());
        Check.print("trace limit", below(2000, () -> new Throwable().getStackTrace().length));

        Throwable[] thrown = new Throwable[1];
        WeakReference<ClassLoader> loader = failIn(thrown);
        Check.print("a trace keeps its classes", Check.all(Check.survives(loader), thrown[0].getStackTrace()[0]));
        thrown[0] = null;
        Check.print("and lets them go", Check.cleared(loader));
    }
}
