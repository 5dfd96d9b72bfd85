// java.lang.reflect.Proxy and MethodHandleProxies.
import java.io.IOException;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;

public class Proxies {
    interface Service {
        double mix(byte a, long b, char c, float d, Object e);

        int broken() throws IOException;

        void undeclared();

        default String describe() {
            return "default " + mix((byte) 1, 2, 'c', 4, null);
        }
    }

    public static void main(String[] args) throws Throwable {
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "mix" -> (double) Arrays.toString(arguments).length();
            case "broken", "undeclared" -> throw new IOException();
            case "toString" -> "a proxy";
            case "hashCode" -> null;
            case "run" -> null;
            default -> InvocationHandler.invokeDefault(proxy, method, arguments);
        };
        Service service = (Service) Proxy.newProxyInstance(
                Proxies.class.getClassLoader(), new Class<?>[] {Service.class, Runnable.class}, handler);
        Check.hot("arguments", () -> service.mix((byte) -1, 1L << 40, 'x', 0.5f, service));
        Check.hot("default method", 2000, service::describe);
        Check.once("declared", service::broken);
        Check.once("undeclared", () -> Check.attempt(service::undeclared));
        Check.once("null for an int", service::hashCode);
        Check.once("second interface", () -> Check.attempt(((Runnable) service)::run));
        Check.print("class", Check.all(Proxy.isProxyClass(service.getClass()), Proxy.getInvocationHandler(service) == handler));

        Object inOwnModule = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, handler);
        Check.print("boot proxy", Check.all(inOwnModule, inOwnModule.getClass().getModule().isNamed()));

        IntBinaryOperator max = MethodHandleProxies.asInterfaceInstance(IntBinaryOperator.class,
                MethodHandles.lookup().findStatic(Math.class, "max", MethodType.methodType(int.class, int.class, int.class)));
        Check.hot("from a method handle", 2000, () -> max.applyAsInt(3, -9));
    }
}
