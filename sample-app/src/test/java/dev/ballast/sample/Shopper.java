package dev.ballast.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Mouse;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.BoundingBox;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Someone at the shop's page. The page's clock stands still until the test lets time pass. */
final class Shopper {
    final Page page;
    final Locator buy;
    final Locator order;
    final Locator name;

    /** The Idempotency-Key of each request about an order. */
    final List<String> keys = new ArrayList<>();

    Shopper(Chromium chromium, String url, int width) {
        page = chromium.open("about:blank", width, 860);
        buy = page.locator("#buy");
        order = page.locator("#order");
        name = page.locator("#name");
        page.onRequest(request -> {
            if (request.method().equals("POST")) {
                keys.add(request.headers().get("idempotency-key"));
            }
        });
        page.clock().pauseAt(System.currentTimeMillis() + 3_600_000);
        page.navigate(url);
        assertThat(name).isVisible();
        // Both of the page's refreshes now wait for the clock.
        assertThat(page.locator("#payment-count")).not().isEmpty();
    }

    void waits(long millis) {
        page.clock().runFor(millis);
    }

    /** Lets the page refresh until an element has a text. */
    void waitsFor(String selector, String text) {
        waitsUntil(() -> page.textContent(selector).contains(text));
    }

    void waitsUntil(BooleanSupplier condition) {
        page.waitForCondition(() -> {
            if (condition.getAsBoolean()) {
                return true;
            }
            waits(250);
            return false;
        });
    }

    /** {@return the request that the click makes, and later ones to the same address, all held back} */
    List<Route> clicksAndHolds(String selector, String address) {
        List<Route> held = new ArrayList<>();
        page.route(address, held::add);
        page.click(selector);
        page.waitForCondition(() -> !held.isEmpty());
        return held;
    }

    /** Clicks Buy whatever it says, as the first or second click of a series. */
    void clicksBuy(int count) {
        BoundingBox box = buy.boundingBox();
        page.mouse().move(box.x + box.width / 2, box.y + box.height / 2);
        page.mouse().down(new Mouse.DownOptions().setClickCount(count));
        page.mouse().up(new Mouse.UpOptions().setClickCount(count));
    }
}
