package seeds;

import java.io.*;
import java.lang.annotation.*;
import java.util.*;

/** Small classes that use only what every class-file version has, so that a mutant may claim any version. */
public class Classic {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        int[] numbers() default {1};
        String text() default "";
        Class<?> type() default Object.class;
        Colour colour() default Colour.RED;
        Deprecated inner() default @Deprecated;
    }

    enum Colour { RED, GREEN { @Override int shade() { return 1; } }; int shade() { return 0; } }

    interface Shape extends Comparable<Shape>, Serializable {
        long SIDES = 4;
        Object ORIGIN = new int[2];
        double area(float scale) throws IOException;
    }

    @Note(numbers = {2, 3}, text = "größe", colour = Colour.GREEN)
    abstract static class Constants<T extends Number & Comparable<T>> implements Shape, Cloneable {
        static final boolean Z = true;
        static final char C = 'c';
        static final float F = 1.5f;
        static final double D = 1e100;
        static final String S = "名前\0";
        @Deprecated protected volatile List<T> größe;
        private transient int[][] grid;

        abstract <E extends Exception> void raise(@Note E cause, @Deprecated int times) throws E;
        native synchronized long peek(long address);
        @Override public Constants<?> clone() throws CloneNotSupportedException { return (Constants<?>) super.clone(); }
    }

    static strictfp class Arithmetic {
        long total;
        static double scale;

        double mix(int i, long l, float f, double d) {
            i += 1000;
            l = total = l << i ^ -l % 123456789012L;
            f = f * 2 - (byte) i / (char) l;
            return d > f || l == 0 || f < 1 ? scale += d : (short) d + total++;
        }
    }

    static class Arrays {
        static Object fill(int n, boolean[] z, char[] c, long[] l, double[] d) {
            int[][] grid = new int[n][2];
            String[] names = {"a", null};
            float[] f = new float[grid.length];
            l[0] += d[1]++ + f[c[0]];
            z[0] = names[1] instanceof Comparable;
            Cloneable either = n > 0 ? grid.clone() : new short[][] {{new byte[] {1}[0]}};
            return either;
        }
    }

    static class Switches {
        int choose(int n, String s) {
            switch (n) { case 1: n++; case 2: break; case 3: return 0; default: n--; }
            switch (n) { case -5: return 1; case 1000: return 2; }
            for (long i = 0; i < n; i++) { Object o = s; while (o != null && o != this) o = null; }
            return s.length();
        }
    }

    static class Handlers {
        int guard(Reader reader) throws IOException {
            try {
                synchronized (this) { return reader.read(); }
            } catch (EOFException | IllegalStateException e) {
                throw new Error(e);
            } finally {
                reader.close();
            }
        }
    }

    static class Constructors extends FilterInputStream {
        final Number number;

        Constructors(boolean empty) { this(empty ? null : new ByteArrayInputStream(new byte[empty ? 0 : 1]), 1L); }
        Constructors(InputStream source, long n) { super(source); number = n > 0 ? (Number) n : (Number) 0.5; }
        Object peek(Constructors other, FilterInputStream plain) throws Throwable {
            other.finalize();
            other.in = plain;
            return other.in != null ? other.clone() : super.toString();
        }
    }

    private int secret;

    class Inner {
        Iterator<String> of(final List<String> names) {
            return new Iterator<String>() {
                public boolean hasNext() { return names.size() > secret++; }
                public String next() { return names.get(0); }
                public void remove() { assert Inner.class != null; }
            };
        }
    }
}
