package dev.ballast.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class BrowserTest extends RunningShop {
    @RegisterExtension
    final Chromium chromium = new Chromium();

    @Test
    void aDrillFromTheDashboardDegradesTheShopUntilItIsStopped() {
        Page page = chromium.open(shop.url("/"), 1280, 860);
        Page dashboard = chromium.openWithClock(shop.url("/actuator/ballast"), 1280, 860);
        Locator entry = dashboard.locator("#active [data-reason=reviews]");
        assertThat(page.locator("#reviews")).hasAttribute("data-state", "live");
        assertThat(dashboard.locator("#headline")).hasAttribute("data-state", "ok");

        dashboard.selectOption("#drill-dependency", "reviews");
        dashboard.selectOption("#drill-fault", "error");
        dashboard.focus("#drill-duration");
        dashboard.keyboard().press("Tab");
        dashboard.keyboard().press("Enter");

        assertThat(page.locator("#reviews")).hasAttribute("data-state", "stale");
        assertThat(page.locator("#verdict")).containsText("X-Degraded: reviews");
        dashboard.clock().fastForward(2000);
        assertThat(entry).containsText("Older reviews, or none");
        assertThat(entry.locator(".badge.drill")).isVisible();

        Locator stop = dashboard.locator("#drills [data-drill=reviews]:not([data-ended]) button.stop");
        stop.focus();
        String updated = dashboard.textContent("#updated");
        ballast.advance(Duration.ofSeconds(1));
        dashboard.clock().fastForward(2000);
        assertThat(dashboard.locator("#updated")).not().hasText(updated);
        assertThat(stop).isFocused();
        dashboard.keyboard().press("Enter");

        assertThat(page.locator("#reviews")).hasAttribute("data-state", "live");
        ballast.advance(Duration.ofSeconds(5));
        dashboard.clock().fastForward(2000);
        assertThat(entry).hasCount(0);
        assertThat(dashboard.locator("#recent [data-reason=reviews]")).hasCount(1);
    }

    @Test
    void theSwitchesBreakEachPartAndThePageSaysHow() {
        Page page = chromium.open(shop.url("/"), 1280, 860);
        assertThat(page.locator("#verdict")).hasAttribute("data-outcome", "complete");

        page.check("#reviews-refuse");
        page.check("#personalization-error");
        page.check("#recommendations-error");

        assertThat(page.locator("#reviews .mark")).hasText("Stale: last good copy");
        assertThat(page.locator("#personalization .mark")).hasText("Missing");
        assertThat(page.locator("#recommendations .mark")).hasText("Substitute: best sellers");
        Chromium.photograph(page, "shop");

        page.check("#payment-lose-reply");
        assertThat(page.locator("#payment-count")).hasText("requests: 0, charges: 0");
        page.waitForCondition(() -> shop.get("/stubs/payment").text().contains("lose-reply"));
        page.click("#buy");
        assertThat(page.locator("#order")).containsText("Paid €49.00");
        assertThat(page.locator("#payment-count")).hasText("requests: 2, charges: 1");

        page.check("#prices-error");
        assertThat(page.locator("#closed")).containsText("A critical dependency is failing");

        page.click("#mend");
        assertThat(page.locator("#verdict")).hasAttribute("data-outcome", "complete");
    }

    @Test
    void theDashboardShowsAnHourWithTwoIncidents() {
        for (int second = 0; second < 3600; second += 30) {
            ballast.advance(Duration.ofSeconds(30));
            switch (second) {
                case 1260 -> ballast.fail("recommendations");
                case 1380 -> ballast.recover("recommendations");
                case 3420 -> shop.switchTo("error", "reviews");
                default -> {}
            }
            Visitor.crowd(1, second == 3570 ? 8 : 2 + second / 420 % 3, () -> shop.get("/products/sku-1"));
        }

        Page dashboard = chromium.open(shop.url("/actuator/ballast"), 1280, 860);

        assertThat(dashboard.locator("#headline")).hasAttribute("data-state", "degraded");
        assertThat(dashboard.locator("#active [data-reason=reviews]")).containsText("community team");
        assertThat(dashboard.locator("#recent [data-reason=recommendations]")).hasCount(1);
        assertThat(dashboard.locator("#dependencies [data-dependency]")).hasCount(6);
        dashboard.locator("#map-title").scrollIntoViewIfNeeded();
        assertThat(dashboard.locator("#map td[data-measured=survived]")).hasCount(2);
        dashboard.evaluate("scrollTo(0, 0)");
        Chromium.photograph(dashboard, "dashboard");

        dashboard.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
        assertThat(dashboard.locator("body")).hasCSS("background-color", "rgb(13, 19, 27)");
    }

    @Test
    void theShopFitsAPhone() {
        ballast.fail("reviews");
        Page page = chromium.open(shop.url("/"), 375, 740);
        assertThat(page.locator("#reviews")).hasAttribute("data-state", "missing");

        assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(375);
    }
}
