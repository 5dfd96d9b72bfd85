import java.util.concurrent.Callable;

/** The tests make other versions of it by replacing its text. */
public class Parts extends Base implements Callable<Object> {
    int own = 20;

    public int value() { return own + inherited + Limits.step() + upcast(new Derived()).mark; }

    static Root upcast(Derived derived) { return derived; }

    @Override
    public Object call() { return Boolean.getBoolean("other") ? 0 : value(); }
}

class Base {
    int inherited = 100;
}

class Limits {
    static int step() { return 1; }
}

class Root {
    int mark;
}

class Derived extends Root {}
