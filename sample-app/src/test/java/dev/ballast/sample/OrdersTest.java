package dev.ballast.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.sample.Visitor.Answer;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class OrdersTest extends RunningShop {
    private static final String ORDER = "{\"sku\": \"sku-1\", \"quantity\": 2}";

    @Test
    void anOrderIsChargedItsPrice() {
        Answer order = shop.send("POST", "/orders", ORDER);

        assertThat(order.status()).isEqualTo(201);
        assertThat(order.json().at("/payment/cents").asLong()).isEqualTo(2 * 4900);
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void aLostReplyIsAskedForAgainUnderTheSameKey() {
        shop.switchTo("lose-reply", "payment");

        assertThat(shop.send("POST", "/orders", ORDER).status()).isEqualTo(201);
        assertThat(ballast).hasAttempts("payment", 2);
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void twoHundredOrdersWithLostRepliesAreChargedTwoHundredTimes() {
        shop.switchTo("lose-reply", "payment");

        List<Answer> orders = Visitor.crowd(4, 200, () -> shop.send("POST", "/orders", ORDER));

        assertThat(charges()).isEqualTo(200);
        assertThat(orders).extracting(Answer::status).containsOnly(201);
        assertThat(orders)
                .extracting(order -> order.json().at("/payment/id").asText())
                .doesNotHaveDuplicates();
        // Beyond the budget, the shop looks the charge up by its key.
        assertThat(ballast).hasStoppedRetrying("payment", "budget-exhausted");
    }

    @Test
    void aCustomerWithAKeyCanRepeatAnOrder() {
        Answer first = shop.send("POST", "/orders", ORDER, "Idempotency-Key", "order-1");
        inFlight.awaitNone();
        Answer second = shop.send("POST", "/orders", ORDER, "Idempotency-Key", "order-1");

        assertThat(second.status()).isEqualTo(201);
        assertThat(second.text()).isEqualTo(first.text());
        assertThat(second.header("Idempotent-Replayed")).isEqualTo("true");
        assertThat(charges()).isEqualTo(1);
    }

    /** The customer repeats the order while the provider misbehaves, and again after it has recovered. */
    @ParameterizedTest
    @CsvSource({"ok,1,1", "slow,1,1", "lose-reply,1,1", "drip,1,1", "flaky,0,1", "error,0,0", "hang,0,0", "refuse,0,0"})
    void anOrderIsNeverChargedTwiceWhateverTheProviderDoes(String mode, long fewestCharges, long mostCharges) {
        shop.switchTo(mode, "payment");

        Answer first = shop.send("POST", "/orders", ORDER, "Idempotency-Key", mode);
        Answer repeat = shop.send("POST", "/orders", ORDER, "Idempotency-Key", mode);
        shop.switchTo("ok", "payment");
        Answer afterRecovery = shop.send("POST", "/orders", ORDER, "Idempotency-Key", mode);

        assertThat(charges()).isBetween(fewestCharges, mostCharges);
        assertThat(List.of(repeat, afterRecovery)).extracting(Answer::text).containsOnly(first.text());
        if (first.status() == 201) {
            assertThat(charges()).isOne();
        } else {
            assertThat(first.header("X-No-Retry")).isNotEmpty();
            assertThat(charges() == 0 || first.status() == 502)
                    .as("a charge is not reported as a plain failure")
                    .isTrue();
            if (first.json().path("type").asText().equals("urn:shop:service-failing")) {
                assertThat(charges()).isZero();
            }
        }

        Answer settled = shop.send("POST", "/orders/settle", ORDER, "Idempotency-Key", '"' + mode + '"');

        assertThat(settled.json().at("/payment/id").asText()).isEqualTo("charge-1");
        assertThat(charges()).isOne();
    }

    @Test
    void nothingIsSettledWithoutAKey() {
        assertThat(shop.send("POST", "/orders/settle", ORDER).status()).isEqualTo(400);
        assertThat(shop.send("POST", "/orders/settle", ORDER, "Idempotency-Key", "")
                        .status())
                .isEqualTo(400);
        assertThat(charges()).isZero();
    }

    @Test
    void aChargeThatCannotBeConfirmedTellsTheCallerNotToRetry() {
        shop.switchTo("error", "payment");

        Answer order = shop.send("POST", "/orders", ORDER);

        assertThat(order.status()).isEqualTo(502);
        assertThat(order.header("X-No-Retry")).isNotEmpty();
        assertThat(order.json().path("detail").asText()).containsIgnoringCase("may");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{}",
                "{\"sku\": \"sku-1\"}",
                "{\"sku\": \"sku-1\", \"quantity\": -1}",
                "{\"sku\": \"sku-1\", \"quantity\": 1.5}",
                "{\"sku\": \"sku-1\", \"quantity\": 99999999999}",
                "{\"sku\": \"../sku-1\", \"quantity\": 1}"
            })
    void aMalformedOrderChargesNothing(String body) {
        assertThat(shop.send("POST", "/orders", body).status()).isEqualTo(400);
        assertThat(ballast).hasAttempts("payment", 0);
    }

    @Test
    void anUnknownProductChargesNothing() {
        assertThat(shop.send("POST", "/orders", "{\"sku\": \"sku-99\", \"quantity\": 1}")
                        .status())
                .isEqualTo(404);
        assertThat(ballast).hasAttempts("payment", 0);
    }
}
