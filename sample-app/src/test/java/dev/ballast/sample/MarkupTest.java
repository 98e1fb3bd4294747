package dev.ballast.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.microsoft.playwright.Page;
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.TestPropertySource;

/** The dashboard under a context path, with names and runbooks that must not be taken for markup. */
@Import(MarkupTest.OddlyNamed.class)
@TestPropertySource(
        properties = {
            "server.servlet.context-path=/shop",
            "resilience.dependencies.reviews.runbook=javascript:document.title='ran'",
            "resilience.dependencies.reviews.user-sees=<b class=injected>less</b>",
            "resilience.dependencies.recommendations.runbook=<i class=injected>wiki</i>",
            "resilience.dependencies.personalization.runbook=http://127.0.0.1/runbook"
        })
@Tag("slow")
class MarkupTest extends RunningShop {
    private static final String NAME = "<img class=injected src=x onerror=document.title='ran'>";

    @Dependency(NAME)
    static class OddlyNamed {
        @Degradable
        Optional<String> call() {
            throw new IllegalStateException("<u class=injected>down</u>");
        }
    }

    @RegisterExtension
    final Chromium chromium = new Chromium();

    @Test
    void markupStaysTextAndOnlyWebAddressesBecomeLinks(@Autowired OddlyNamed oddlyNamed) {
        ballast.fail("reviews");
        ballast.fail("recommendations");
        ballast.fail("personalization");
        shop.get("/products/sku-1");
        oddlyNamed.call();

        Page dashboard = chromium.open(shop.url("/actuator/ballast"), 1280, 860);

        assertThat(dashboard.locator("#active [data-reason]")).hasCount(4);
        assertThat(dashboard.locator("#dependencies")).containsText(NAME);
        assertThat(dashboard.locator("#drill-dependency")).containsText(NAME);
        assertThat(dashboard.locator("#active")).containsText("<b class=injected>less</b>");
        assertThat(dashboard.locator("#active")).containsText("<i class=injected>wiki</i>");
        assertThat(dashboard.locator("#active")).containsText("javascript:document.title='ran'");
        assertThat(dashboard.locator("#active a.runbook")).hasAttribute("href", "http://127.0.0.1/runbook");
        assertThat(dashboard.locator(".injected, [href^=javascript]")).hasCount(0);
        assertThat(dashboard.title()).isNotEqualTo("ran");
    }

    @Test
    void aWindowOfCallsAndAMissingBudgetAreToldInWords(@Autowired Ballast guards) {
        Guard<String> batch = guards.<String>guard("batch")
                .retry(retry -> retry.budgetEnabled(false))
                .circuitBreaker(breaker -> breaker.windowCalls(10))
                .build();
        batch.call(() -> "fine");
        assertThatIllegalStateException()
                .isThrownBy(() -> batch.call(() -> {
                    throw new IllegalStateException();
                }));

        Page dashboard = chromium.open(shop.url("/actuator/ballast"), 1280, 860);

        assertThat(dashboard.locator("[data-dependency=batch] [data-label=Breaker]"))
                .hasText("closed 1 of the last 2 failed");
        assertThat(dashboard.locator("[data-dependency=batch] [data-label='Retries left']"))
                .hasText("no limit");
    }
}
