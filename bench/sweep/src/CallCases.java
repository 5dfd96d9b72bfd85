import java.io.Closeable;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Dispatch, type tests, switches, and the objects and locks that a compiler can do without. */
final class CallCases extends Sweep {
    sealed interface Node {
        long evaluate(long input);
    }

    record Input() implements Node {
        @Override
        public long evaluate(long input) {
            return input;
        }
    }

    record Literal(long value) implements Node {
        @Override
        public long evaluate(long input) {
            return value;
        }
    }

    record Sum(Node left, Node right) implements Node {
        @Override
        public long evaluate(long input) {
            return left.evaluate(input) + right.evaluate(input);
        }
    }

    record Product(Node left, Node right) implements Node {
        @Override
        public long evaluate(long input) {
            return left.evaluate(input) * right.evaluate(input);
        }
    }

    record Offset(double x, double y) {
        Offset plus(Offset other) {
            return new Offset(x + other.x, y + other.y);
        }
    }

    static final class Account implements AutoCloseable {
        long balance;

        synchronized void add(int amount) {
            balance += amount;
        }

        synchronized void moveTo(Account other, int amount) {
            add(-amount);
            other.add(amount);
        }

        @Override
        public void close() {
            balance++;
        }
    }

    Node tree(int depth) {
        if (depth == 0) {
            return random.nextBoolean() ? new Input() : new Literal(random.nextInt(100));
        }
        Node left = tree(depth - 1);
        Node right = tree(depth - 1);
        return random.nextBoolean() ? new Sum(left, right) : new Product(left, right);
    }

    static long match(Node node, long input) {
        if (node instanceof Sum sum) {
            return match(sum.left(), input) + match(sum.right(), input);
        }
        if (node instanceof Product product) {
            return match(product.left(), input) * match(product.right(), input);
        }
        return node instanceof Literal literal ? literal.value() : input;
    }

    static int classify(Object value) {
        return value instanceof Closeable ? 1
                : value instanceof Map ? 2
                : value instanceof RandomAccess ? 3
                : value instanceof Iterable ? 4
                : value instanceof Comparable<?>[] ? 5
                : value instanceof Serializable ? 6 : 7;
    }

    static long interpret(byte[] code, int length) {
        long[] stack = new long[16];
        long value = 1;
        int top = 0;
        for (int next = 0; next < length; ) {
            switch (code[next++] & 15) {
                case 0 -> stack[++top & 15] = value;
                case 1 -> value = stack[top-- & 15];
                case 2 -> value += stack[top & 15];
                case 3 -> value -= stack[top & 15];
                case 4 -> value *= stack[top & 15] | 1;
                case 5 -> value ^= code[next++];
                case 6 -> value <<= 1;
                case 7 -> value >>= 1;
                case 8 -> value = -value;
                case 9 -> next += value < 0 ? 2 : 0;
                case 10 -> stack[code[next++] & 15] += value;
                case 11 -> value += stack[code[next++] & 15];
                case 12 -> value++;
                case 13 -> top++;
                default -> value = ~value;
            }
        }
        return value + Arrays.hashCode(stack);
    }

    @Override
    void cases() throws Throwable {
        Node tree = tree(8);
        Node sameTree = new CallCases().tree(8);
        time("tree-evaluate", () -> tree.evaluate(3));
        time("tree-match", () -> match(tree, 3));
        time("tree-equals-hash", () -> count(tree.equals(sameTree)) + tree.hashCode());
        Number[] numbers = {1, 2L, 3.0, 4f, (short) 5, (byte) 6, 7, 8L};
        time("many-receivers", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += numbers[i & 7].longValue() + Objects.hashCode(numbers[i >> 1 & 7]);
            }
            return sum;
        });
        List<String> few = List.of(words).subList(0, 4);
        List<Iterable<String>> iterables = List.of(few, new ArrayList<>(few), new LinkedList<>(few),
                new HashSet<>(few), new TreeSet<>(few), new ArrayDeque<>(few));
        time("many-iterators", () -> {
            long sum = 0;
            for (int i = 0; i < 120; i++) {
                for (String word : iterables.get(i % 6)) {
                    sum += word.length();
                }
            }
            return sum;
        });
        Function<Integer, Integer> composed = Function.<Integer>identity()
                .andThen(x -> x >> 3).andThen(Math::abs).andThen(x -> x % 1000).andThen(Integer::reverseBytes);
        time("composed-functions", () -> {
            long sum = 0;
            for (int i = 0; i < 300; i++) {
                sum += composed.apply(ints[i]);
            }
            return sum;
        });
        Object[] mixed = {1, words, new HashMap<>(), new ArrayList<>(), new TreeSet<>(), new Object(), ints, tree};
        time("type-test-chain", () -> {
            long sum = 0;
            for (int i = 0; i < 400; i++) {
                sum += classify(mixed[i & 7]);
            }
            return sum;
        });
        Object[] untyped = Arrays.copyOf(words, 400, Object[].class);
        time("checked-copy", () -> Arrays.copyOf(untyped, 400, String[].class)[99].length()
                + Arrays.copyOf(untyped, 400, CharSequence[].class)[99].length());
        time("interpreter", () -> interpret(bytes, 2000));
        int[] codes = {200, 200, 404, 200, 301, 500, 65_536, -1};
        time("sparse-switch", () -> {
            long sum = 0;
            for (int x : ints) {
                sum += switch (codes[x & 7]) {
                    case 100, 101 -> 1;
                    case 200, 204 -> x;
                    case 301, 304 -> 3;
                    case 400, 404, 429 -> -x;
                    case 500, 503, 65_536 -> 5;
                    default -> 6;
                };
            }
            return sum;
        });
        TimeUnit[] units = TimeUnit.values();
        time("enum-switch", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += switch (units[i % 7]) {
                    case NANOSECONDS, MICROSECONDS -> i;
                    case MILLISECONDS -> 2;
                    case SECONDS -> -i;
                    case MINUTES, HOURS -> 4;
                    case DAYS -> 5;
                };
            }
            return sum;
        });
        time("temporary-records", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += new Offset(x, 1).plus(new Offset(2, x)).plus(new Offset(x, x)).y();
            }
            return Math.round(sum);
        });
        time("temporary-arrays", () -> {
            long sum = 0;
            for (int x : ints) {
                int[] halves = {x >> 16, x & 0xffff};
                sum += halves[0] * halves[1] + Objects.hash(x, halves[0]);
            }
            return sum;
        });
        time("small-boxes", () -> {
            long sum = 0;
            for (int x : ints) {
                Character letter = (char) x;
                Short half = (short) x;
                Byte quarter = (byte) x;
                Float real = (float) x;
                Boolean sign = x < 0;
                sum += letter + half + quarter + real.intValue() + count(sign);
            }
            return sum;
        });
        time("try-with-resources", () -> {
            long sum = 0;
            for (int x : ints) {
                try (Account first = new Account(); Account second = new Account()) {
                    sum += x + first.balance + second.balance;
                } finally {
                    sum ^= 1;
                }
            }
            return sum;
        });
        Account[] accounts = IntStream.range(0, 8).mapToObj(i -> new Account()).toArray(Account[]::new);
        time("nested-locks", () -> {
            for (int i = 0; i < 400; i++) {
                accounts[i & 7].moveTo(accounts[i + 1 & 7], 5);
            }
            return accounts[0].balance;
        });
        time("local-locks", () -> {
            long sum = 0;
            for (int x : ints) {
                Account local = new Account();
                local.add(x);
                local.add(1);
                sum += local.balance;
            }
            return sum;
        });
        Account hashed = new Account();
        time("lock-hashed-object", () -> {
            long sum = 0;
            for (int i = 0; i < 400; i++) {
                synchronized (hashed) {
                    sum += count(System.identityHashCode(hashed) != 0);
                }
            }
            return sum;
        });
        time("failed-casts-and-divisions", () -> {
            long sum = 0;
            for (int i = 0; i < 40; i++) {
                try {
                    sum += (Integer) mixed[i & 1] / (i & 2);
                } catch (ClassCastException | ArithmeticException e) {
                    sum++;
                }
            }
            return sum;
        });
    }
}
