// Call sites that change under compiled code, and how method handles select their methods.
import static java.lang.invoke.MethodHandles.constant;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.lang.invoke.VolatileCallSite;
import java.util.Collections;
import java.util.List;

public class CallSites {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MutableCallSite MUTABLE = new MutableCallSite(constant(int.class, 1));
    static final MutableCallSite OTHER = new MutableCallSite(constant(int.class, 2));
    static final MethodHandle THROUGH_MUTABLE = MUTABLE.dynamicInvoker();
    static final VolatileCallSite VOLATILE = new VolatileCallSite(constant(boolean.class, false));
    static final MethodHandle THROUGH_VOLATILE = VOLATILE.dynamicInvoker();
    static final SwitchPoint SWITCH = new SwitchPoint();
    static final MethodHandle GUARDED = SWITCH.guardWithTest(constant(String.class, "valid"), constant(String.class, "invalid"));

    interface Named {
        String name();

        default String greeting() {
            return "hello " + name();
        }
    }

    abstract static class Base implements Named {
        public String kind() {
            return "base";
        }
    }

    static class Derived extends Base {
        static final MethodHandles.Lookup OWN = MethodHandles.lookup();

        @Override
        public String name() {
            return "derived";
        }

        @Override
        public String kind() {
            return "overridden";
        }
    }

    static class Lazy {
        static {
            System.out.println("Lazy is initialised");
        }

        static int answer() {
            return 42;
        }
    }

    static long changedInsideLoop() throws Throwable {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            if (i == 150_000) {
                MUTABLE.setTarget(constant(int.class, 1000));
            }
            sum += (int) THROUGH_MUTABLE.invokeExact();
        }
        return sum;
    }

    static MethodHandle targetOfEither(boolean first) {
        return (first ? MUTABLE : OTHER).getTarget();
    }

    static int changedBehindChoice() throws Throwable {
        for (int i = 0; i < 200_000; i++) targetOfEither((i & 1) == 0);
        OTHER.setTarget(constant(int.class, 3));
        return (int) targetOfEither(false).invokeExact();
    }

    public static void main(String[] args) throws Throwable {
        Check.print("changed behind a choice", changedBehindChoice());
        Check.print("changed inside a loop", changedInsideLoop());
        Check.hot("switch point", () -> (String) GUARDED.invokeExact());
        SwitchPoint.invalidateAll(new SwitchPoint[] {SWITCH});
        Check.hot("switch point", () -> (String) GUARDED.invokeExact());
        Thread spinner = Check.start(() -> {
            while (!(boolean) THROUGH_VOLATILE.invokeExact()) {
                Thread.onSpinWait();
            }
        });
        Thread.sleep(50);
        VOLATILE.setTarget(constant(boolean.class, true));
        spinner.join();

        Derived derived = new Derived();
        for (Class<?> owner : List.of(Named.class, Base.class, Derived.class)) {
            for (String name : List.of("name", "greeting")) {
                MethodHandle handle = LOOKUP.findVirtual(owner, name, methodType(String.class));
                Check.hot(owner.getSimpleName() + "." + name, 2000, () -> (String) handle.invoke(derived));
                Check.print("  revealed", LOOKUP.revealDirect(handle));
            }
        }
        MethodHandle special = Derived.OWN.in(Derived.class).unreflectSpecial(Base.class.getMethod("kind"), Derived.class);
        MethodHandle virtual = LOOKUP.unreflect(Base.class.getMethod("kind"));
        Check.hot("unreflected", () -> Check.all(special.invoke(derived), virtual.invoke(derived)));
        MethodHandle viaInterface = LOOKUP.findVirtual(List.class, "toString", methodType(String.class));
        MethodHandle arrayClone = MethodHandles.publicLookup().findVirtual(int[].class, "clone", methodType(Object.class));
        Check.hot("of Object", () -> Check.all(viaInterface.invoke(List.of(1)), arrayClone.invoke(new int[] {2})));
        Check.hot("null receiver", 2000, () -> Check.all(Check.outcome(() -> virtual.invoke(null)), Check.outcome(() -> special.invoke(null))));
        Check.hot("null handle", 2000, () -> ((MethodHandle) null).invoke());

        MethodHandle answer = LOOKUP.findStatic(Lazy.class, "answer", methodType(int.class));
        Check.print("found", answer);
        Check.print("answer", (int) answer.invokeExact());
        Check.once("caller sensitive", () -> LOOKUP.findStatic(Class.class, "forName", methodType(Class.class, String.class)).invoke("CallSites"));
        Check.once("reflectively", () -> MethodHandle.class.getMethod("invokeExact", Object[].class).invoke(answer, (Object) new Object[0]));
        Check.once("no field", () -> LOOKUP.findGetter(Base.class, "absent", int.class));
        Check.once("not static", () -> LOOKUP.findStatic(Base.class, "kind", methodType(String.class)));
        Check.once("final field", () -> LOOKUP.findStaticSetter(CallSites.class, "SWITCH", SwitchPoint.class));
        Check.once("abstract class", () -> LOOKUP.findConstructor(Base.class, methodType(void.class)).invoke());

        MethodHandle wide = MethodHandles.identity(long[].class).asCollector(long[].class, 120);
        Check.hot("many arguments", 200, () -> ((long[]) wide.invokeWithArguments(Collections.nCopies(120, -5L)))[119]);
    }
}
