package libraries;

import harness.Checksum;
import harness.Rng;
import harness.Workload;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.safety.Safelist;

/** Parses, queries, cleans and prints sloppy HTML with jsoup. */
public final class JsoupPages extends Workload {
    private final String[] pages = new String[40];

    private JsoupPages() {
        Rng rng = new Rng(62);
        String[] words = rng.nextWords(400);
        for (int i = 0; i < pages.length; i++) {
            StringBuilder html = new StringBuilder("<!doctype html><title>Page</title>");
            for (int section = 0; section < 100; section++) {
                html.append("<div class='item c").append(rng.nextInt(5)).append("'><h2>").append(rng.nextWord());
                html.append("</h2><p>").append(rng.nextText(words, 20)).append(" &amp; <b>\u201c");
                html.append(rng.nextWord()).append("\u201d<i> open</b><ul><li><a onclick=go() href=\"/");
                html.append(rng.nextWord()).append("\">more</a><li>").append(rng.nextInt(1000));
                html.append("</ul></i><table><td>").append(rng.nextWord()).append("<td>&euro;</table></div>");
            }
            pages[i] = html.toString();
        }
    }

    @Override
    protected void iterate(Checksum sum) {
        for (String page : pages) {
            Document document = Jsoup.parse(page);
            sum.add(document.select("div.c2 li > a[href^=/k], td:nth-child(1)").text());
            sum.add(document.outerHtml());
            sum.add(Jsoup.clean(page, Safelist.basic()));
        }
    }

    public static void main(String[] args) throws Exception {
        new JsoupPages().run(args);
    }
}
