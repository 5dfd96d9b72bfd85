import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.Path;
import java.util.*;

/** Reflection, proxies, method handles and class loaders, as frameworks use them. */
public class Plugins {
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface Command {
        String value();
    }

    private Map<String, List<? extends Number>> state;

    @Command("double")
    public int twice(int number) {
        return 2 * number;
    }

    public static void main(String[] args) throws Throwable {
        Plugins plugin = Plugins.class.getDeclaredConstructor().newInstance();
        Method method = Plugins.class.getMethod("twice", int.class);
        for (int i = 0; i < 20; i++) method.invoke(plugin, i);
        Field field = Plugins.class.getDeclaredField("state");
        System.out.println(method.getAnnotation(Command.class).value() + field.getGenericType() + field.get(plugin));
        ((Runnable) java.lang.reflect.Proxy.newProxyInstance(Plugins.class.getClassLoader(),
                new Class<?>[] {Runnable.class}, (proxy, called, arguments) -> null)).run();

        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle handle = MethodHandles.dropArguments(lookup.unreflect(method).bindTo(plugin), 0, String.class);
        System.out.println(handle.invokeWithArguments("unused", 4));
        lookup.unreflectVarHandle(field).setVolatile(plugin, Map.of());

        try (URLClassLoader loader = new URLClassLoader(new URL[] {Path.of("classes").toUri().toURL()}, null)) {
            System.out.println(loader.loadClass("Greeting").getPackage());
        }
        System.out.println(ServiceLoader.load(Runnable.class).findFirst());
        System.out.println(StackWalker.getInstance().walk(frames -> frames.findFirst()).orElseThrow());
    }
}
