/** Lets go of a class's loader, its Class object and its instance, one at a time. */
public class Unloading {
    static Plugin.Loader loader = new Plugin.Loader();
    static Class<?> type = loader.define();
    static Object instance;

    public static void main(String[] args) throws ReflectiveOperationException {
        instance = type.getConstructor().newInstance();
        loader = null;
        collect("without the loader");
        type = null;
        collect("without the Class object");
        instance = null;
        collect("without the instance");
    }

    private static void collect(String state) {
        System.out.println(state);
        System.gc();
    }
}
