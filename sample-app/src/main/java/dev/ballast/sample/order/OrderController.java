package dev.ballast.sample.order;

import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.annotation.Idempotent;
import dev.ballast.sample.order.PaymentClient.Charge;
import dev.ballast.sample.order.PaymentClient.Receipt;
import dev.ballast.sample.product.PricesClient;
import dev.ballast.sample.product.PricesClient.Price;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class OrderController {
    private static final String KEY = "Idempotency-Key";

    record Order(@Nullable String sku, int quantity) {}

    record Confirmation(String sku, int quantity, Receipt payment) {}

    private final PricesClient prices;
    private final PaymentClient payment;

    OrderController(PricesClient prices, PaymentClient payment) {
        this.prices = prices;
        this.payment = payment;
    }

    @PostMapping("/orders")
    @ResponseStatus(HttpStatus.CREATED)
    @Idempotent(required = false) // a customer who sends an Idempotency-Key can repeat the order safely
    Confirmation place(@RequestBody Order order, @RequestHeader(name = KEY, required = false) @Nullable String key) {
        return checkOut(order, key == null ? UUID.randomUUID().toString() : key);
    }

    /**
     * Finishes an order whose outcome is unknown, since a repeat of that only gets the stored 502. The provider knows the
     * charge by its key, and makes it only if it has not yet.
     */
    @PostMapping("/orders/settle")
    Confirmation settle(@RequestBody Order order, @RequestHeader(KEY) String key) {
        if (key.isBlank()) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "Give the Idempotency-Key of the order.");
        }
        return checkOut(order, key);
    }

    private Confirmation checkOut(Order order, String key) {
        String sku = order.sku();
        if (sku == null || !sku.matches("[\\w-]{1,40}") || order.quantity() < 1 || order.quantity() > 99) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "Give a sku and a quantity from 1 to 99.");
        }
        Price price = prices.priceOf(sku);
        Charge charge = new Charge(price.cents() * order.quantity(), price.currency());
        return new Confirmation(sku, order.quantity(), pay(chargeKey(order, key), charge));
    }

    /** The same for each repeat of an order, with its key quoted or bare. A shop with accounts would mix in the customer's id. */
    private static String chargeKey(Order order, String key) {
        String identity = order.sku() + " " + order.quantity() + " " + key.replace("\"", "");
        return UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8)).toString();
    }

    // snippet: reconcile
    private Receipt pay(String key, Charge charge) {
        try {
            return payment.charge(key, charge);
        } catch (UnknownOutcomeException unknown) {
            // The money may have moved. Ask the provider by the key, and never charge again under a new one.
            return payment.receiptFor(key).orElseThrow(() -> unknown);
        }
    }
    // end snippet
}
