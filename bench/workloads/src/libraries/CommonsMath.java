package libraries;

import harness.Checksum;
import harness.Rng;
import harness.Workload;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.distribution.GammaDistribution;
import org.apache.commons.math3.fraction.BigFraction;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.apache.commons.math3.random.MersenneTwister;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.apache.commons.math3.transform.DftNormalization;
import org.apache.commons.math3.transform.FastFourierTransformer;
import org.apache.commons.math3.transform.TransformType;

/** Matrices, transforms, statistics and fractions of Commons Math, which has its own exact sin() and exp(). */
public final class CommonsMath extends Workload {
    private final double[] signal = new double[1 << 14];
    private final RealMatrix matrix = MatrixUtils.createRealMatrix(150, 150);

    private CommonsMath() {
        Rng rng = new Rng(69);
        for (int i = 0; i < signal.length; i++) {
            signal[i] = rng.nextDouble();
        }
        for (int i = 0; i < 150 * 150; i++) {
            matrix.setEntry(i / 150, i % 150, rng.nextDouble());
        }
    }

    @Override
    protected void iterate(Checksum sum) {
        sum.addExact(new LUDecomposition(matrix).getSolver().getInverse().multiply(matrix.power(5)).getTrace());
        sum.addExact(new SingularValueDecomposition(matrix).getConditionNumber());

        FastFourierTransformer fourier = new FastFourierTransformer(DftNormalization.STANDARD);
        for (int i = 0; i < 20; i++) {
            Complex total = Complex.ZERO;
            for (Complex term : fourier.transform(signal, TransformType.FORWARD)) {
                total = total.add(term.multiply(term).divide(term.abs() + i));
            }
            sum.addExact(total.getReal());
        }

        GammaDistribution gamma = new GammaDistribution(new MersenneTwister(70), 3, 2);
        DescriptiveStatistics statistics = new DescriptiveStatistics();
        for (int i = 0; i < 80_000; i++) {
            statistics.addValue(gamma.cumulativeProbability(gamma.sample()));
        }
        sum.addExact(statistics.getPercentile(90) + statistics.getKurtosis());

        BigFraction harmonic = BigFraction.ZERO;
        for (int i = 1; i <= 800; i++) {
            harmonic = harmonic.add(new BigFraction(1, i));
        }
        sum.add(harmonic.toString());
    }

    public static void main(String[] args) throws Exception {
        new CommonsMath().run(args);
    }
}
