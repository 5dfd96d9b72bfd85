package seeds;

import java.lang.annotation.*;
import java.util.*;
import java.util.function.*;

/** Small classes with what class files have gained since Java 8. */
public sealed interface Modern {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER, ElementType.RECORD_COMPONENT})
    @interface Mark {}

    record Pair<@Mark A>(@Mark List<A> first, long... rest) implements Modern {}

    non-sealed interface Defaults extends Modern, Runnable {
        static int one() { return 1; }
        private int two() { return one() + 1; }
        default int three() { return two() + Modern.super.hashOf(this); }
    }

    final class Lambdas implements Modern {
        Object make(String text, int n) {
            Supplier<Object> make = Object::new;
            ToIntFunction<List<?>> size = List::size;
            return (Supplier<String>) () -> text + n + hashOf(make) + size;
        }
    }

    default int hashOf(@Mark Object value) {
        @Mark Map<@Mark String, ? extends @Mark int @Mark []> map = new @Mark HashMap<>();
        return value instanceof @Mark String text ? text.length() : ((@Mark Object) map).hashCode();
    }
}
