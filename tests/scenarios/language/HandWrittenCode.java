// Subroutines, wide instructions, unbalanced monitors and unnarrowed values, with collections in the middle of them.
// jars: asm
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

public class HandWrittenCode {
    static final int ROUNDS = 3000;
    static final String COLLECT = "invokestatic HandWrittenCode.collect()V";
    static final String FRESH = "invokestatic HandWrittenCode.fresh()Ljava/lang/Object;";
    static final String BOX = "invokestatic java/lang/Integer.valueOf(I)Ljava/lang/Integer;";
    static final String THROW = "new java/lang/Error; dup; invokespecial java/lang/Error.<init>()V; athrow";

    static int collectionsLeft;

    /** Leaves garbage below the object, so that a compacting collection moves it. */
    public static Object fresh() {
        new StringBuilder(100).append(1);
        return new String("fresh");
    }

    public static void collect() {
        if (collectionsLeft-- > 0) {
            System.gc();
        }
    }

    static Asm.Loader load(String declaration, String code) {
        return new Asm.Loader(new Asm(Opcodes.V1_4, ClassWriter.COMPUTE_MAXS, "public A", Asm.OBJECT)
                .constructor()
                .method(declaration, code));
    }

    /** The code has an int in local 0, and runs with both 0 and 1. */
    static void values(String label, String code) throws Exception {
        MethodHandle method =
                load("public static f(I)Ljava/lang/Object;", code).find("A", "f", Object.class, int.class);
        collectionsLeft = 4;
        Check.hot(label, ROUNDS, () -> Check.all((Object) method.invokeExact(0), (Object) method.invokeExact(1)));
    }

    /** The code has `this` in local 0 and another object in local 1. Also prints which of them stay locked. */
    static void locks(String label, String modifiers, String code) throws Exception {
        Class<?> type = load(modifiers + " f(Ljava/lang/Object;)V", code).loadClass("A");
        Method method = type.getMethod("f", Object.class);
        Object self = type.getConstructor().newInstance();
        Object other = new Object();
        collectionsLeft = 1;
        Check.hot(label, ROUNDS, () -> Check.all(
                Check.attempt(() -> method.invoke(self, other)), Thread.holdsLock(self), Thread.holdsLock(other)));
    }

    static void narrowedResult(String descriptor, int value) throws Exception {
        String code = "invokestatic B.f()" + descriptor + "; ireturn";
        Asm callee = new Asm("public B", Asm.OBJECT).method("static f()" + descriptor, "ldc " + value + "; ireturn");
        Asm caller = new Asm("public A", Asm.OBJECT).method("public static f()I", code);
        MethodHandle method = new Asm.Loader(caller, callee).find("A", "f", int.class);
        Check.hot(value + " returned as " + descriptor, ROUNDS, () -> (int) method.invokeExact());
    }

    static void subroutines() throws Exception {
        values("a local that only one caller has as a reference",
                "iload 0; ifeq number; " + FRESH + "; astore 1; jsr sub; aload 1; areturn; "
                + "number:; ldc 123456789; istore 1; jsr sub; iload 1; " + BOX + "; areturn; "
                + "sub:; astore 2; " + COLLECT + "; ret 2");
        values("nested subroutines",
                "iload 0; ifeq number; " + FRESH + "; astore 1; jsr outer; aload 1; areturn; "
                + "number:; ldc 123456789; istore 1; jsr outer; iload 1; " + BOX + "; areturn; "
                + "outer:; astore 2; " + FRESH + "; astore 4; jsr inner; aload 4; "
                + "invokevirtual java/lang/Object.hashCode()I; istore 4; jsr inner; ret 2; "
                + "inner:; astore 3; " + COLLECT + "; ret 3");
        values("a return address on the operand stack",
                FRESH + "; jsr sub; areturn; sub:; " + COLLECT + "; astore 1; ret 1");
        values("a subroutine left by an exception",
                "try from to caught; " + FRESH + "; astore 1; from:; jsr sub; aconst_null; areturn; "
                + "sub:; astore 2; iload 0; ifeq back; " + THROW + "; back:; ret 2; to:; "
                + "caught:; pop; " + COLLECT + "; aload 1; areturn");
        values("a subroutine in a loop, left by a jump",
                "iconst_0; istore 1; iconst_0; istore 3; next:; iinc 1 1; iload 1; ldc 9; if_icmpgt done; "
                + "jsr sub; iinc 3 100; jsr sub; goto next; done:; iload 3; " + BOX + "; areturn; "
                + "sub:; astore 2; iinc 3 1; iload 1; iload 0; iand; ifne next; ret 2");
        values("a return from two subroutines at once",
                "jsr outer; iload 0; " + BOX + "; areturn; outer:; astore 1; jsr inner; aconst_null; areturn; "
                + "inner:; astore 2; iinc 0 10; ret 1");
        StringBuilder sequence = new StringBuilder();
        for (int i = 1; i <= 40; i++) {
            sequence.append(("jsr sub#; goto after#; sub#:; astore #; iload 0; ifeq after#; iinc 0 1; ret #; after#:; ")
                    .replace("#", "" + i));
        }
        values("many subroutines that may leave their addresses behind",
                sequence + COLLECT + "; iload 0; " + BOX + "; areturn");
    }

    static class Base {
        int value() {
            return 1;
        }
    }

    static class Late extends Base {
        int value() {
            return 2;
        }
    }

    static Base base = new Base();

    public static int value() {
        return base.value();
    }

    /** The code loses an assumption while it waits for a lock, at the start of a subroutine that never returns. */
    static void deoptimizedInSubroutine() throws Throwable {
        MethodHandle method = load("public static f(Ljava/lang/Object;I)I",
                "try from to failed; invokestatic HandWrittenCode.value()I; istore 3; jsr sub; iconst_m1; ireturn; "
                + "sub:; astore 2; aload 0; monitorenter; from:; aload 0; monitorexit; to:; "
                + "iload 1; iload 3; iadd; ireturn; failed:; athrow").find("A", "f", int.class, Object.class, int.class);
        Object lock = new Object();
        Check.hot("a lock in a subroutine", ROUNDS, () -> (int) method.invokeExact(lock, 41));
        Thread waiter = new Thread(() -> Check.once("after waiting", () -> (int) method.invokeExact(lock, 41)));
        synchronized (lock) {
            waiter.start();
            while (waiter.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            base = (Base) Class.forName("HandWrittenCode$Late").getDeclaredConstructor().newInstance();
        }
        waiter.join();
    }

    static void wideInstructions() throws Exception {
        values("wide locals",
                FRESH + "; astore 300; iload 0; i2l; lstore 301; iload 0; i2d; dstore 303; fconst_2; fstore 305; "
                + "iload 0; istore 306; iinc 306 -30000; iinc 0 1000; " + COLLECT + "; "
                + "aload 300; invokevirtual java/lang/Object.hashCode()I; lload 301; l2i; iadd; dload 303; d2i; iadd; "
                + "fload 305; f2i; iadd; iload 306; iadd; iload 0; iadd; " + BOX + "; areturn");
        values("wide ret", "jsr sub; aload 1; areturn; sub:; astore 400; " + FRESH + "; astore 1; " + COLLECT + "; ret 400");
        values("references shuffled among numbers",
                "ldc 123456789; ldc 123456789; iload 0; " + FRESH + "; dup2_x2; swap; dup_x2; " + COLLECT
                + "; pop; pop2; pop2; areturn");
    }

    static void monitors() throws Exception {
        String enter = "aload 1; monitorenter; ";
        String exit = "aload 1; monitorexit; ";
        String enterSelf = "aload 0; monitorenter; ";
        String exitSelf = "aload 0; monitorexit; ";
        locks("exit without enter", "public", exit + "return");
        locks("exit twice", "public", enter + exit + exit + "return");
        locks("return while locked", "public", enter + "return");
        locks("throw while locked", "public", enter + THROW);
        locks("released out of order", "public", enterSelf + enter + exitSelf + COLLECT + "; " + exit + "return");
        locks("locked in a loop", "public",
                "ldc 100; istore 2; up:; " + enter + enterSelf + "iinc 2 -1; iload 2; ifne up; " + COLLECT + "; "
                + "ldc 100; istore 2; down:; " + exitSelf + exit + "iinc 2 -1; iload 2; ifne down; return");
        locks("own lock released", "public synchronized", exitSelf + "return");
        locks("own lock released, then a throw", "public synchronized", exitSelf + THROW);
        locks("own lock released and taken again", "public synchronized", exitSelf + enterSelf + "return");
        locks("synchronized return while locked", "public synchronized", enter + "return");
        locks("the error of a return is caught", "public",
                "try from to caught; " + enter + "from:; return; to:; caught:; pop; " + exit + "return");
    }

    public static void main(String[] args) throws Throwable {
        subroutines();
        deoptimizedInSubroutine();
        wideInstructions();
        monitors();
        for (String descriptor : new String[] {"Z", "B", "C", "S"}) {
            narrowedResult(descriptor, 0x12348382);
        }
    }
}
