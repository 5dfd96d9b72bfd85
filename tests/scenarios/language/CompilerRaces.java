// Classes load and unload, call sites change and objects move while other threads compile and run the code concerned.
// jars: asm
// flags: -XX:CompileThreshold=20 -Xmn2m
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

public class CompilerRaces {
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    static final AtomicInteger WRONG = new AtomicInteger();

    record Job(IntSupplier supplier, int expected, int round) {}

    static volatile Job job;

    /** Base.getAsInt() is three calls of value(), which it may inline until Derived is loaded. */
    static Asm.Loader newLoader(int round) {
        String call = "aload 0; invokevirtual Base.value()I";
        return new Asm.Loader(
                new Asm("public Base", Asm.OBJECT, "java/util/function/IntSupplier").constructor()
                        .method("public value()I", "ldc " + round + "; ireturn")
                        .method("public getAsInt()I", String.join("; ", call, call, "iadd", call, "iadd; ireturn")),
                new Asm("public Derived", "Base").constructor()
                        .method("public value()I", "ldc " + -round + "; ireturn"));
    }

    static void perform(Job current) throws Throwable {
        int[] results = {current.supplier.getAsInt(), (int) INVOKER.invokeExact()};
        synchronized (current) {
            if (results[0] != current.expected || results[1] < current.round) WRONG.incrementAndGet();
        }
    }

    static void publish(ClassLoader loader, String name, int expected, int round) throws Throwable {
        job = new Job((IntSupplier) loader.loadClass(name).getConstructor().newInstance(), expected, round);
        for (int i = 0; i < 30 + round % 7 * 200; i++) perform(job);
        Thread.yield();
    }

    public static void main(String[] args) throws Throwable {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 60;
        publish(newLoader(0), "Base", 0, 0);
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            workers.add(Check.start(() -> {
                for (Job current = job; current != null; current = job) {
                    for (int repeat = 0; repeat < 200; repeat++) perform(current);
                    Thread.yield();
                }
            }));
        }
        for (int round = 1; round <= rounds; round++) {
            ClassLoader loader = newLoader(round);
            publish(loader, "Base", 3 * round, round - 1);
            SITE.setTarget(MethodHandles.constant(int.class, round));
            publish(loader, "Derived", -3 * round, round);
            if (round % 5 == 0) System.gc();
        }
        job = null;
        for (Thread worker : workers) worker.join();
        Check.print("wrong results", WRONG.get());
    }
}
