// With a security manager, permissions follow the protection domains on the stack.
// flags: -Djava.security.manager=allow
// jars: asm
import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.AllPermission;
import java.security.Permissions;
import java.security.Policy;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.PropertyPermission;
import java.util.function.Consumer;

@SuppressWarnings("removal")
public class SecurityChecks {
    static final ProtectionDomain UNTRUSTED = new ProtectionDomain(null, new Permissions());

    static final class Sandbox extends ClassLoader {
        @SuppressWarnings("unchecked")
        Consumer<Runnable> define(String name, String code) throws ReflectiveOperationException {
            byte[] bytes = new Asm("public " + name, Asm.OBJECT, "java/util/function/Consumer").constructor()
                    .method("public accept(Ljava/lang/Object;)V", code + "; return").bytes();
            return (Consumer<Runnable>) defineClass(name, bytes, 0, bytes.length, UNTRUSTED).getConstructor().newInstance();
        }
    }

    static final class Manager extends SecurityManager {
        Object[] callers() {
            return Arrays.copyOf(getClassContext(), 4);
        }
    }

    record Named(String name) implements Runnable {
        @Override
        public void run() {}

        @Override
        public String toString() {
            return name;
        }
    }

    static Void read() {
        System.getProperty("user.home");
        return null;
    }

    static void privileged(AccessControlContext context) {
        AccessController.doPrivileged((PrivilegedAction<Void>) SecurityChecks::read, context);
    }

    static void check(String label, Check.Action action) {
        Check.hot(label, 2000, () -> Check.attempt(action));
    }

    public static void main(String[] args) throws Exception {
        Consumer<Runnable> untrusted = new Sandbox().define("Untrusted", "aload 1; invokeinterface java/lang/Runnable.run()V");
        Consumer<Runnable> prying = new Sandbox().define("Prying", "iconst_0; anewarray sun/misc/Unsafe; pop");
        Consumer<Runnable> asking = new Sandbox().define("Asking", "aload 1; invokevirtual java/lang/Object.toString()Ljava/lang/String;"
                + "; invokestatic java/lang/Class.forName(Ljava/lang/String;)Ljava/lang/Class;; pop");
        AccessControlContext restricted = new AccessControlContext(new ProtectionDomain[] {UNTRUSTED});
        Policy.setPolicy(new Policy() {
            @Override
            public boolean implies(ProtectionDomain domain, java.security.Permission permission) {
                return true;
            }
        });
        Manager manager = new Manager();
        System.setSecurityManager(manager);

        check("trusted", SecurityChecks::read);
        check("below untrusted code", () -> untrusted.accept(SecurityChecks::read));
        check("privileged", () -> untrusted.accept(() -> privileged(null)));
        check("privileged in a restricted context", () -> privileged(restricted));
        check("untrusted code within a privileged action", () -> AccessController.doPrivileged((PrivilegedAction<Void>) () -> {
            untrusted.accept(SecurityChecks::read);
            return null;
        }));
        for (java.security.Permission limit : new java.security.Permission[] {new AllPermission(), new PropertyPermission("os.name", "read")}) {
            check("limited to " + limit.getName(), () -> untrusted.accept(
                    () -> AccessController.doPrivileged((PrivilegedAction<Void>) SecurityChecks::read, null, limit)));
        }
        Messages.of("restricted package", () -> prying.accept(null));
        Messages.of("restricted package by name", () -> asking.accept(new Named("sun.misc.Signal")));

        Thread[] child = new Thread[1];
        untrusted.accept(() -> child[0] = new Thread(() -> Messages.of("inherited by a thread", SecurityChecks::read)));
        child[0].start();
        child[0].join();
        untrusted.accept(() -> Check.print("class context", Arrays.stream(manager.callers())
                .map(type -> ((Class<?>) type).getName().replaceAll("\\$\\$Lambda.*", " lambda")).toList()));
    }
}
