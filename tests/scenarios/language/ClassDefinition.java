// Defining, linking and initialising classes: the exact errors, overriding across packages, layout and subtyping.
// jars: asm
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;

public class ClassDefinition {
    sealed interface Shape permits Circle {}
    record Circle() implements Shape {}
    public static sealed class Closed permits Only {}
    static final class Only extends Closed {}
    static class Broken { static int value = Integer.parseInt("x"); }

    /** Prints the messages of what the probe throws, without the identity hashes of loaders. */
    static void message(String label, Check.Probe probe) {
        try {
            Check.print(label, probe.get());
        } catch (Throwable thrown) {
            for (; thrown != null; thrown = thrown.getCause()) {
                Check.print(label, thrown.toString().replaceAll("@[0-9a-f]+|0x[0-9a-f]+", "#"));
            }
        }
    }

    static void define(String label, Asm... classes) {
        message(label, () -> Class.forName(classes[0].name.replace('/', '.'), true, new Asm.Loader(classes)));
    }

    static void errors() throws Exception {
        define("missing super", new Asm("A", "p/Missing"));
        define("circular", new Asm("A", "B"), new Asm("B", "A"));
        define("circular interface", new Asm("abstract interface A", Asm.OBJECT, "A"));
        define("final super", new Asm("A", "java/lang/String"));
        define("interface as super", new Asm("A", "java/lang/Runnable"));
        define("class as interface", new Asm("A", Asm.OBJECT, "java/lang/Thread"));
        define("sealed class", new Asm("A", "ClassDefinition$Closed"));
        define("sealed interface", new Asm("A", Asm.OBJECT, "java/lang/constant/ConstantDesc"));
        define("extends sealed interface", new Asm("abstract interface A", Asm.OBJECT, "java/lang/constant/ConstantDesc"));
        define("inaccessible super", new Asm("A", "java/lang/AbstractStringBuilder"));
        define("accessor as super", new Asm("A", "jdk/internal/reflect/MagicAccessorImpl"));
        define("final method", new Asm("A", Asm.OBJECT).method("public notify()V", "return"));
        define("final method in interface", new Asm("abstract interface A", Asm.OBJECT).method("public abstract notify()V", null));
        define("private over final", new Asm("A", Asm.OBJECT).method("private notify()V", "return"));
        Asm.Loader loader = new Asm.Loader();
        message("prohibited", () -> loader.define(new Asm("java/evil/A", Asm.OBJECT).bytes()));
        for (int i = 0; i < 2; i++) {
            message("twice", () -> loader.define(new Asm("abstract A", Asm.OBJECT).bytes()));
        }
        for (String name : new String[] {"a.B", "[La.B;", "[V", "[", "int", "", "[".repeat(256) + "I"}) {
            message("boot loader", () -> Class.forName(name, false, null));
        }
        message("first use", () -> Broken.value);
        message("second use", () -> Broken.value);
    }

    static Asm step(String name, String parent, String access, int value) {
        return new Asm("public " + name, parent).constructor()
                .method((access + " m()I").trim(), "ldc " + value + "; ireturn")
                .method("public static call(L" + name + ";)I", "aload 0; invokevirtual " + name + ".m()I; ireturn");
    }

    /** For each way to place and declare m() in three classes: what a call through each class runs on the last. */
    static void overriding() throws Exception {
        for (String packages : List.of("ppq", "pqp", "pqq", "pqr")) {
            StringBuilder results = new StringBuilder();
            for (int choice = 0; choice < 27; choice++) {
                Asm[] chain = new Asm[3];
                for (int i = 0, rest = choice; i < 3; i++, rest /= 3) {
                    chain[i] = step(packages.charAt(i) + "/C" + i, i == 0 ? Asm.OBJECT : chain[i - 1].name,
                            List.of("", "public", "private").get(rest % 3), i);
                }
                Class<?> last = new Asm.Loader(chain).loadClass(chain[2].name.replace('/', '.'));
                Object receiver = last.getConstructor().newInstance();
                for (Class<?> type = last; type != Object.class; type = type.getSuperclass()) {
                    results.append(type.getMethod("call", type).invoke(null, receiver));
                }
                results.append(' ');
            }
            Check.print("overriding in " + packages, results);
        }
    }

    /** Subclasses fill each other's gaps; no two fields may overlap, and the collector must find every reference. */
    static void layout() throws Exception {
        String[] levels = {"B", "L", "SB", "JL", "B", "ILL", "LBSJ", "S", "L", "I", "BB"};
        Asm[] chain = new Asm[levels.length];
        for (int i = 0; i < levels.length; i++) {
            chain[i] = new Asm("public C" + i, i == 0 ? Asm.OBJECT : "C" + (i - 1)).constructor();
            for (int j = 0; j < levels[i].length(); j++) {
                String descriptor = levels[i].substring(j, j + 1).replace("L", "Ljava/lang/Object;");
                chain[i].field("public f" + j, descriptor).field("public static s" + j, descriptor);
            }
        }
        Class<?> last = new Asm.Loader(chain).loadClass("C" + (levels.length - 1));
        Object object = last.getConstructor().newInstance();
        List<Field> fields = new ArrayList<>();
        for (Class<?> type = last; type != Object.class; type = type.getSuperclass()) {
            fields.addAll(List.of(type.getDeclaredFields()));
        }
        byte next = 0;
        for (Field field : fields) {
            field.set(object, field.getType().isPrimitive() ? (Object) (--next) : "text " + --next);
        }
        System.gc();
        List<Object> values = new ArrayList<>();
        for (Field field : fields) {
            values.add(field.get(object));
        }
        Check.print("fields", values);
        subtyping(last);
    }

    static void subtyping(Class<?> deep) {
        List<Class<?>> types = new ArrayList<>(List.of(int.class, Object.class, Serializable.class, Cloneable.class,
                Iterable.class, List.class, ArrayList.class));
        for (Class<?> type = deep; type != Object.class; type = type.getSuperclass()) {
            types.add(type);
        }
        for (int i = 0, count = 2 * types.size(); i < count; i++) {
            types.add(Array.newInstance(types.get(i), 0).getClass());
        }
        for (Class<?> type : types) {
            StringBuilder row = new StringBuilder();
            types.forEach(other -> row.append(other.isAssignableFrom(type) ? 'x' : '.'));
            Check.print(row.toString(), type.getName());
        }
    }

    /** Defines its own classes first, and takes the rest from its parent. */
    static final class Child extends ClassLoader {
        private final List<Asm> own;

        Child(String name, ClassLoader parent, Asm... own) {
            super(name, parent);
            this.own = List.of(own);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            for (Asm source : own) {
                if (loaded == null && source.name.equals(name)) {
                    return defineClass(name, source.bytes(), 0, source.bytes().length);
                }
            }
            return loaded != null ? loaded : super.loadClass(name, resolve);
        }
    }

    static void constraints() {
        Asm shared = new Asm("public Shared", Asm.OBJECT);
        Asm[] users = {
            new Asm("public User", "Base").method("public take(LShared;)V", "return"),
            new Asm("public User", Asm.OBJECT, "Taker").method("public take(LShared;)V", "return"),
            new Asm("public User", Asm.OBJECT).method("static <clinit>()V", "aconst_null; invokestatic Base.give([LShared;)V; return"),
        };
        for (Asm user : users) {
            for (boolean loadedFirst : new boolean[] {true, false}) {
                Child parent = new Child("parent", null, shared,
                        new Asm("public Base", Asm.OBJECT).method("public take(LShared;)V", "return")
                                .method("public static give([LShared;)V", "return"),
                        new Asm("public abstract interface Taker", Asm.OBJECT).method("public abstract take(LShared;)V", null));
                Child child = new Child("child", parent, shared, user);
                message("constraint", () -> {
                    parent.loadClass("Shared");
                    if (loadedFirst) child.loadClass("Shared");
                    Class.forName("User", true, child);
                    return child.loadClass("Shared");
                });
            }
        }
    }

    static void racingThreads() throws Exception {
        String[] names = {"java.util.concurrent.Phaser", "java.util.concurrent.Exchanger", "java.util.zip.Adler32", "[[[Ljava.util.Timer;"};
        Set<Class<?>> found = ConcurrentHashMap.newKeySet();
        CyclicBarrier start = new CyclicBarrier(4);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < start.getParties(); i++) {
            threads.add(Check.start(() -> {
                for (String name : names) {
                    start.await();
                    found.add(Class.forName(name, true, null));
                }
            }));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        Check.print("classes found by racing threads", found.size());
    }

    /** Lets two threads define a class each at the same moment, with the lock of its name held. */
    static final class Lockstep extends ClassLoader {
        static { registerAsParallelCapable(); }

        final CountDownLatch bothLocked = new CountDownLatch(2);

        @Override
        protected Class<?> findClass(String name) {
            bothLocked.countDown();
            Check.attempt(bothLocked::await);
            byte[] bytes = new Asm(name, name.equals("Egg") ? "Hen" : "Egg").bytes();
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static void circleAcrossThreads() throws Exception {
        Lockstep loader = new Lockstep();
        Object[] outcomes = new Object[2];
        Thread other = Check.start(() -> outcomes[0] = Check.outcome(() -> loader.loadClass("Egg")));
        outcomes[1] = Check.outcome(() -> loader.loadClass("Hen"));
        other.join();
        Check.print("circle across threads", outcomes);
    }

    static void hidden() throws Exception {
        byte[] bytes = new Asm("Ghost", Asm.OBJECT).bytes();
        Class<?> alone = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
        Class<?> mate = MethodHandles.lookup().defineHiddenClass(bytes, true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
        Check.print("hosts", Check.all(alone.getNestHost() == alone, mate.getNestHost()));
        Check.print("name", alone.arrayType().getName().replaceAll("[0-9a-f]{16}", "#"));
        message("by name", () -> Class.forName(alone.getName()));
    }

    public static void main(String[] args) throws Exception {
        errors();
        overriding();
        layout();
        constraints();
        racingThreads();
        circleAcrossThreads();
        hidden();
    }
}
