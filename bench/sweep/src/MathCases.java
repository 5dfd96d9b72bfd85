import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;

/** Arithmetic of primitives and of large numbers. */
final class MathCases extends Sweep {
    @Override
    void cases() throws Throwable {
        time("sin-cos", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += Math.sin(x * 9) + Math.cos(x * 9);
            }
            return Math.round(sum);
        });
        int divisor = 3 + (ints[0] & 7);
        time("quotient-and-remainder", () -> {
            long sum = 0;
            for (int i = 0; i < ints.length; i++) {
                sum += ints[i] / divisor + ints[i] % divisor + longs[i] / divisor + longs[i] % divisor;
            }
            return sum;
        });
        int[] selected = new int[ints.length];
        time("selection-vector", () -> {
            int count = 0;
            for (int i = 0; i < ints.length; i++) {
                selected[count] = i;
                count += doubles[i] > 0.3 & ints[i] < 0 ? 1 : 0;
            }
            return count;
        });
        time("tan", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += Math.tan(x);
            }
            return Math.round(sum);
        });
        time("inverse-trigonometry", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += Math.atan2(x, 0.3) + Math.asin(x);
            }
            return Math.round(sum);
        });
        time("exp", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += Math.exp(x);
            }
            return Math.round(sum);
        });
        time("log", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += Math.log(x);
            }
            return Math.round(sum);
        });
        time("log10", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += Math.log10(x);
            }
            return Math.round(sum);
        });
        time("pow", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += Math.pow(x, 1.7);
            }
            return Math.round(sum);
        });
        time("pow-square", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += Math.pow(x, 2);
            }
            return Math.round(sum);
        });
        time("pow-root", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += Math.pow(x, 0.5);
            }
            return Math.round(sum);
        });
        time("pow-of-ten", () -> {
            double sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += Math.pow(10, i & 7);
            }
            return Math.round(sum);
        });
        time("hypot-cbrt", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += Math.hypot(x, 2) + Math.cbrt(x);
            }
            return Math.round(sum);
        });
        time("min-max", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += Math.max(x, 0.5) + Math.min(x, 0.3);
            }
            return Math.round(sum);
        });
        time("round", () -> {
            long sum = 0;
            for (double x : doubles) {
                sum += Math.round(x * 100) + Math.round((float) x);
            }
            return sum;
        });
        time("signum", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += Math.signum(x - 0.5) + Math.copySign(2, x - 0.5);
            }
            return Math.round(sum);
        });
        time("remainder", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += x * 1000 % 7;
            }
            return Math.round(sum);
        });
        time("double-compare", () -> {
            long sum = 0;
            for (double x : doubles) {
                sum += Double.compare(x, 0.5) + Double.hashCode(x);
            }
            return sum;
        });
        time("exact", () -> {
            long sum = 0;
            for (int x : ints) {
                sum += Math.addExact(Math.multiplyExact((long) x, 3L), 1) + Math.subtractExact(x >> 1, 7);
            }
            return sum;
        });
        time("floor-mod", () -> {
            long sum = 0;
            for (int x : ints) {
                sum += Math.floorMod(x, 13) + Math.floorDiv(x, 7);
            }
            return sum;
        });
        time("long-division", () -> {
            long sum = 0;
            for (long x : longs) {
                sum += x / 1000 + x % (ints[0] | 1);
            }
            return sum;
        });
        time("unsigned", () -> {
            long sum = 0;
            for (long x : longs) {
                sum += Long.remainderUnsigned(x, 10) + Long.compareUnsigned(x, 5);
            }
            return sum;
        });
        time("bits", () -> {
            long sum = 0;
            for (long x : longs) {
                sum += Long.reverse(x) + Long.highestOneBit(x) + Short.reverseBytes((short) x);
            }
            return sum;
        });
        time("random", () -> new Random(1).ints(1000, 0, 100).sum());
        time("gaussian", () -> {
            Random seeded = new Random(1);
            double sum = 0;
            for (int i = 0; i < 200; i++) {
                sum += seeded.nextGaussian();
            }
            return Math.round(sum);
        });
        time("thread-local-random", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += count(ThreadLocalRandom.current().nextInt(100) < 100);
            }
            return sum;
        });
        BigInteger big = new BigInteger(2048, random);
        BigInteger odd = new BigInteger(1024, random).setBit(0);
        BigInteger small = new BigInteger(100, random);
        time("big-multiply", () -> big.multiply(odd).hashCode());
        time("big-multiply-small", () -> small.multiply(small).add(small).hashCode());
        time("big-add", () -> big.add(odd).subtract(small).hashCode());
        time("big-shift", () -> big.shiftLeft(13).shiftRight(7).intValue());
        time("big-divide", () -> big.mod(odd).hashCode());
        time("big-mod-pow", () -> big.modPow(small, odd).hashCode());
        time("big-gcd", () -> big.gcd(odd).hashCode());
        time("big-to-string", () -> new BigInteger(big.toString()).hashCode());
        time("decimal", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += BigDecimal.valueOf(i, 3).multiply(BigDecimal.TEN).setScale(1, RoundingMode.HALF_UP).hashCode();
            }
            return sum;
        });
        time("decimal-divide", () -> {
            long sum = 0;
            for (int i = 0; i < 20; i++) {
                sum += BigDecimal.valueOf(i).divide(BigDecimal.valueOf(7), MathContext.DECIMAL128).hashCode();
            }
            return sum;
        });
    }
}
