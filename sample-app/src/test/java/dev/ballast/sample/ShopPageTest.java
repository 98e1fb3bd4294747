package dev.ballast.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.BoundingBox;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class ShopPageTest extends RunningShop {
    private static final String SILENT = "The shop does not answer";

    /** The elements that stick out of the window, and the switches' labels that have no room around their text. */
    private static final String CRAMPED = """
            () => [...document.querySelectorAll('body *:not(svg *)')].filter(element => {
              const box = element.getBoundingClientRect();
              const text = document.createRange();
              text.selectNodeContents(element);
              const tight = element.matches('.modes span') && box.width - text.getBoundingClientRect().width < 7;
              return tight || box.left < 0 || box.right > innerWidth;
            }).map(element => element.textContent)""";

    @RegisterExtension
    final Chromium chromium = new Chromium();

    @Test
    void aDoubleClickChargesOnceHoweverSlowAndALaterClickBuysAgain() {
        Shopper shopper = new Shopper(chromium, shop.url("/"), 1280);
        BoundingBox before = shopper.buy.boundingBox();

        shopper.buy.dblclick();
        assertThat(shopper.order).hasText("Paid €49.00, receipt charge-1.");
        shopper.waits(1500);
        shopper.clicksBuy(1);
        assertThat(shopper.buy).hasText("Paid");
        shopper.waits(2000);
        shopper.clicksBuy(2);
        assertThat(shopper.buy).hasText("Buy another");
        assertThat(shopper.buy.boundingBox()).usingRecursiveComparison().isEqualTo(before);
        assertThat(charges()).isOne();

        shopper.clicksBuy(1);
        assertThat(shopper.order).containsText("receipt charge-2");
        assertThat(shopper.keys).hasSize(2).doesNotContainNull().doesNotHaveDuplicates();
    }

    @Test
    void theKeyboardKeepsItsPlaceAndAHeldEnterBuysOnce() {
        Shopper shopper = new Shopper(chromium, shop.url("/"), 1280);
        Page page = shopper.page;

        shopper.buy.focus();
        for (int repeat = 0; repeat < 4; repeat++) {
            page.keyboard().down("Enter");
            assertThat(shopper.order).containsText("receipt charge-1");
            shopper.waits(900);
        }
        page.keyboard().up("Enter");
        assertThat(shopper.buy).isFocused();
        assertThat(charges()).isOne();

        shop.switchTo("error", "prices");
        shopper.waitsFor("#verdict", "Failed");
        assertThat(page.locator("#closed-title")).isFocused();
        shop.switchTo("ok", "prices");
        shopper.waitsFor("#verdict", "Complete");
        assertThat(shopper.buy).isFocused();

        page.keyboard().press("Tab");
        shop.switchTo("error", "personalization");
        shopper.waitsFor("#verdict", "Degraded");
        page.keyboard().press("Enter");
        assertThat(shopper.name).hasText("Harbour schooner");
        assertThat(shopper.name).isFocused();
    }

    @Test
    void anOrderWhoseAnswerWasLostKeepsItsKeyThroughAnotherOrderAndAReload() {
        Shopper shopper = new Shopper(chromium, shop.url("/"), 1280);
        Page page = shopper.page;
        page.route("**/orders", route -> {
            route.fetch();
            route.abort();
        });
        shopper.clicksBuy(1);
        assertThat(shopper.order).containsText("not confirmed");
        page.unroute("**/orders");

        page.click("#next");
        shopper.buy.click();
        assertThat(shopper.order).hasText("Paid €56.50, receipt charge-2.");
        page.reload();
        page.click("#other-orders a:text('Harbour dinghy')");
        assertThat(shopper.buy).hasText("Finish order");
        shopper.clicksBuy(1);

        assertThat(shopper.order).hasText("Paid €49.00, receipt charge-1.");
        assertThat(shopper.keys.get(2)).isEqualTo(shopper.keys.get(0));
        assertThat(charges()).isEqualTo(2);
    }

    @Test
    void anOrderKeepsItsKeyWhileItsOutcomeIsUnknownButNotAfterARefusal() {
        Shopper shopper = new Shopper(chromium, shop.url("/"), 1280);

        assertThat(buyWhilePaymentIs("refuse", shopper)).containsText("nothing was charged");
        assertThat(buyWhilePaymentIs("error", shopper)).containsText("You may have been charged");
        // That this try fails for certain says nothing about the one before.
        assertThat(buyWhilePaymentIs("refuse", shopper)).containsText("You may have been charged");
        assertThat(buyWhilePaymentIs("ok", shopper)).containsText("receipt charge-1");

        assertThat(Set.copyOf(shopper.keys.subList(1, shopper.keys.size())))
                .singleElement()
                .isNotEqualTo(shopper.keys.get(0));
    }

    @Test
    void buyWaitsForTheNextProductAndALateReplyDoesNotReplaceIt() {
        Shopper shopper = new Shopper(chromium, shop.url("/"), 1280);
        Page page = shopper.page;

        List<Route> late = shopper.clicksAndHolds("#next", "**/products/sku-2");
        shopper.clicksBuy(1);
        assertThat(shopper.name).hasText("Harbour dinghy");
        assertThat(shopper.buy).hasText("Loading…");

        page.click("#next");
        assertThat(shopper.name).hasText("Harbour sloop");
        late.get(0)
                .fulfill(new Route.FulfillOptions()
                        .setBody(shop.get("/products/sku-2").text()));
        shopper.clicksBuy(1);

        assertThat(shopper.order).hasText("Paid €64.00, receipt charge-1.");
        assertThat(shopper.name).hasText("Harbour sloop");
        assertThat(charges()).isOne();
    }

    @Test
    void backAndForwardShowTheProductOfTheAddress() {
        Shopper shopper = new Shopper(chromium, shop.url("/"), 800);
        Page page = shopper.page;
        page.click("#next");
        assertThat(shopper.name).hasText("Harbour ketch");
        page.click("#to-switches");
        assertThat(page.locator("#mend")).isInViewport();
        page.click("#next");
        assertThat(shopper.name).hasText("Harbour sloop");

        page.goBack();
        assertThat(shopper.name).hasText("Harbour ketch");
        page.goBack();
        assertThat(shopper.name).hasText("Harbour dinghy");
        assertThat(page.locator("#position")).hasText("1 of 20");
        page.goForward();
        assertThat(shopper.name).hasText("Harbour ketch");

        page.navigate(shop.url("/#sku-21"));
        assertThat(page.locator("#closed")).containsText("There is no such product");
        assertThat(shopper.buy).isHidden();
    }

    @Test
    void nothingRunsTogetherOrSticksOutOnANarrowScreen() {
        shop.switchTo("error", "recommendations", "reviews", "personalization", "payment");
        Shopper shopper = new Shopper(chromium, shop.url("/"), 320);
        shopper.buy.click();
        assertThat(shopper.order).containsText("not confirmed");

        for (int width : List.of(320, 441, 641, 1001)) {
            shopper.page.setViewportSize(width, 860);
            assertThat((List<?>) shopper.page.evaluate(CRAMPED))
                    .as("at %d px", width)
                    .isEmpty();
            assertThat(shopper.page.evaluate("document.documentElement.scrollWidth"))
                    .isEqualTo(width);
        }
    }

    @Test
    void theLastChoiceOfASwitchWinsOverASlowerOneBeforeIt() {
        Shopper shopper = new Shopper(chromium, shop.url("/"), 1280);
        Page page = shopper.page;

        List<Route> held = shopper.clicksAndHolds("#reviews-error", "**/stubs/reviews");
        page.check("#reviews-slow");
        assertThat(held).as("the second choice waits for the first").hasSize(1);
        held.get(0).resume();
        page.waitForCondition(() -> held.size() == 2);
        page.waitForResponse("**/stubs/reviews", held.get(1)::resume);

        assertThat(page.locator("#reviews-slow")).isChecked();
        assertThat(shop.get("/stubs/reviews").text()).contains("slow");
    }

    @Test
    void aFrozenShopIsSaidToBeSoUntilItIsBack() throws IOException {
        try (Relay relay = new Relay(shop.url("/"))) {
            Shopper shopper = new Shopper(chromium, relay.url(), 1280);
            relay.freeze();
            shopper.clicksBuy(1);
            shopper.page.waitForCondition(() -> relay.holds("POST /orders"));
            shopper.waits(8000);
            assertSilent(shopper);

            // The shop now gets to the order that the page has given up.
            relay.resume();
            shopper.page.waitForCondition(() -> charges() == 1);
            inFlight.awaitNone();
            assertBack(shopper);
        }
    }

    @Test
    void aStoppedShopIsSaidToBeSoUntilItIsBack() throws IOException {
        try (Relay relay = new Relay(shop.url("/"))) {
            Shopper shopper = new Shopper(chromium, relay.url(), 1280);
            Page page = shopper.page;
            relay.stop();
            page.click("#reviews-error");
            assertThat(page.locator("#reviews-ok")).isChecked();
            shopper.clicksBuy(1);
            assertSilent(shopper);

            page.click("#next");
            assertThat(page.locator("#closed")).containsText(SILENT);
            assertThat(shopper.buy).isHidden();

            relay.resume();
            page.goBack();
            assertBack(shopper);
        }
    }

    private Locator buyWhilePaymentIs(String mode, Shopper shopper) {
        shop.switchTo(mode, "payment");
        shopper.clicksBuy(1);
        return shopper.order;
    }

    private static void assertSilent(Shopper shopper) {
        shopper.waitsFor("#verdict", SILENT);
        shopper.waitsFor("#switches-trouble", SILENT);
        assertThat(shopper.order).containsText(SILENT + ". You may have been charged.");
        assertThat(shopper.name).isVisible();
        assertThat(shopper.page.locator("#availability")).hasText("–");
    }

    private void assertBack(Shopper shopper) {
        shopper.waitsFor("#verdict", "Complete");
        shopper.buy.click();
        assertThat(shopper.order).containsText("receipt charge-1");
        shopper.waitsUntil(() -> !shopper.page.innerText("body").contains(SILENT));

        assertThat(Set.copyOf(shopper.keys)).hasSize(1);
        assertThat(charges()).isOne();
    }
}
