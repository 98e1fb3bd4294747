package dev.ballast.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The dashboard in a window whose clock the test moves. */
record Dashboard(Page page, RunningShop test) {
    /** Returns once the first answer has been drawn. */
    static Dashboard open(Chromium chromium, RunningShop test, int width, int height) {
        test.inFlight.awaitNone();
        Page page = chromium.openWithClock(test.shop.url("/actuator/ballast"), width, height);
        assertThat(page.locator("#updated")).not().isEmpty();
        return new Dashboard(page, test);
    }

    /** Returns once a refresh has been drawn. */
    void refresh() {
        refreshAfter(Duration.ofSeconds(1));
    }

    void refreshAfter(Duration time) {
        String updated = page.textContent("#updated");
        test.inFlight.awaitNone();
        test.ballast.advance(time);
        page.clock().fastForward(2000);
        assertThat(find("#updated")).not().hasText(updated);
    }

    Locator find(String selector) {
        return page.locator(selector);
    }

    Locator card(String name) {
        return find("#active [data-card='" + name + "']");
    }

    Locator condition(String dependency) {
        return find("#dependencies [data-dependency='" + dependency + "'] .dot");
    }

    Locator route(String name) {
        return find("#routes [data-route='" + name + "']");
    }

    /** The number of lines in the highest of these elements. */
    int mostLinesOf(String selector) {
        return (Integer) find(selector).evaluateAll("""
                all => Math.max(...all.map(one => Math.round(one.offsetHeight / parseFloat(getComputedStyle(one).lineHeight))))""");
    }

    void assertHeadline(String tone, String text) {
        assertThat(find("#verdict")).containsText(text);
        assertThat(find("#headline")).hasAttribute("data-state", tone);
    }

    /** What the window shows in light and dark, if a folder has been named: pictures take too long for every run. */
    void photograph(String name) {
        String folder = System.getProperty("screenshots");
        if (folder == null) {
            return;
        }
        for (ColorScheme scheme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
            page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
            page.screenshot(new Page.ScreenshotOptions().setPath(Path.of(folder, name + "-" + scheme + ".png")));
        }
    }
}
