package libraries;

import harness.Checksum;
import harness.Rng;
import harness.Workload;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jcodings.specific.UTF8Encoding;
import org.joni.Matcher;
import org.joni.Option;
import org.joni.Regex;

/** Searches a server's log with Joni, the backtracking regular expression engine of JRuby. */
public final class Joni extends Workload {
    private static final String[] PATTERNS = {
        "(\\d+)\\.(\\d+)\\.(\\d+)\\.(\\d+)", "[a-z]+@[a-z]+\\.(?:org|net)", "(?i)status=5\\d\\d", "\\b(\\w+) \\1\\b",
        "\"(?:[^\"\\\\]|\\\\.)*\"", "(?<=/)\\p{Alpha}+?(ka|zo)(?=/)",
    };

    private final List<Regex> expressions = new ArrayList<>();
    private final byte[] log;

    private Joni() {
        Rng rng = new Rng(61);
        String[] words = rng.nextWords(300);
        StringBuilder text = new StringBuilder();
        for (int line = 0; line < 6000; line++) {
            text.append("10.").append(rng.nextInt(256)).append(".0.").append(rng.nextInt(256));
            text.append(' ').append(rng.nextWord()).append('@').append(rng.nextWord()).append(".org /");
            text.append(rng.nextText(words, 3).replace(' ', '/')).append(" Status=").append(200 + rng.nextInt(400));
            text.append(" \"caf\u00e9 ").append(rng.nextText(words, 8)).append("\"\n");
        }
        log = text.toString().getBytes(StandardCharsets.UTF_8);
        for (String pattern : PATTERNS) {
            byte[] bytes = pattern.getBytes(StandardCharsets.UTF_8);
            expressions.add(new Regex(bytes, 0, bytes.length, Option.NONE, UTF8Encoding.INSTANCE));
        }
    }

    @Override
    protected void iterate(Checksum sum) {
        for (Regex expression : expressions) {
            Matcher matcher = expression.matcher(log);
            for (int from = 0; matcher.search(from, log.length, Option.NONE) >= 0; from = matcher.getEnd()) {
                sum.add(matcher.getBegin());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        new Joni().run(args);
    }
}
