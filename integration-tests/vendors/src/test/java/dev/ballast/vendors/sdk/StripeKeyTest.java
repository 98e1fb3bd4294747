package dev.ballast.vendors.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.stripe.StripeClient;
import com.stripe.exception.ApiConnectionException;
import com.stripe.exception.StripeException;
import com.stripe.model.Charge;
import com.stripe.param.ChargeCreateParams;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.annotation.Retryable;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The manual's recipe for a payment that is safe to retry. */
class StripeKeyTest {

    private static final ChargeCreateParams CHARGE =
            ChargeCreateParams.builder().setAmount(100L).setCurrency("eur").build();

    private final MockService service = new MockService();
    private final App app = App.start(context -> {
        context.registerBean(StripeClient.class, () -> Sdk.stripe(service.url(), 1));
        context.register(Payments.class, KeylessPayments.class);
    });
    private final Payments payments = app.context().getBean(Payments.class);

    static class KeylessPayments {
        private final StripeClient stripe;

        KeylessPayments(StripeClient stripe) {
            this.stripe = stripe;
        }

        @Retryable(idempotency = Idempotency.KEYED)
        Charge chargeWithoutAKey(ChargeCreateParams charge) throws StripeException {
            return stripe.charges().create(charge);
        }
    }

    @AfterEach
    void close() {
        app.close();
        service.close();
    }

    @Test
    void everyAttemptSendsTheSameKey() {
        service.losesReplies();

        assertThatThrownBy(() -> payments.charge(CHARGE)).isInstanceOf(ApiConnectionException.class);

        assertThat(service.requests).hasSizeGreaterThanOrEqualTo(3);
        assertThat(distinctKeys()).singleElement().isNotNull();
    }

    @Test
    void withoutTheRecipeTheKeysDifferAndThatIsReported() {
        service.losesReplies();

        KeylessPayments keyless = app.context().getBean(KeylessPayments.class);
        assertThatThrownBy(() -> keyless.chargeWithoutAKey(CHARGE)).isInstanceOf(ApiConnectionException.class);

        assertThat(distinctKeys()).hasSize(3);
        assertThat(app.findings("write-not-seen")).singleElement().satisfies(finding -> {
            assertThat(finding.place()).contains("chargeWithoutAKey");
            assertThat(finding.problem()).contains("Stripe", "KEYED");
            assertThat(finding.fix()).contains("Ballast.idempotencyKey");
        });
    }

    private List<String> distinctKeys() {
        return service.requests.stream()
                .map(headers -> headers.getFirst("Idempotency-Key"))
                .distinct()
                .toList();
    }
}
