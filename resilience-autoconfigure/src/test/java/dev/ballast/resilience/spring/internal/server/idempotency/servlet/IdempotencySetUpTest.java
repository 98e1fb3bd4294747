package dev.ballast.resilience.spring.internal.server.idempotency.servlet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.annotation.Idempotent;
import dev.ballast.resilience.spring.internal.server.IdempotencyAutoConfiguration;
import dev.ballast.resilience.spring.internal.server.idempotency.KeyClaims;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@ExtendWith(OutputCaptureExtension.class)
class IdempotencySetUpTest {
    private final WebApplicationContextRunner runner = new WebApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(IdempotencyAutoConfiguration.class));

    private static void assertFails(WebApplicationContextRunner runner, String... fragments) {
        runner.run(context -> assertThat(context).getFailure().rootCause().hasMessageContainingAll(fragments));
    }

    @Test
    void theMemoryStoreWarnsOnlyWhereItIsUsedAndWasNotChosen(CapturedOutput output) {
        runner.run(context -> assertThat(context).hasNotFailed());
        runner.withBean(Fine.class)
                .withPropertyValues("resilience.idempotency.store=memory")
                .run(context -> assertThat(context).hasNotFailed());
        assertThat(output).doesNotContain("keeps its records in memory");

        runner.withBean(Orders.class).run(context -> assertThat(output).contains("keeps its records in memory"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "resilience.enabled=false",
                "resilience.idempotency.enabled=false",
                "resilience.idempotency.enabled=off"
            })
    void itCanBeSwitchedOff(String property) {
        runner.withPropertyValues(property).run(context -> assertThat(context).doesNotHaveBean(KeyClaims.class));
    }

    @ParameterizedTest
    @CsvSource({
        "store=jdbc,spring-boot-starter-jdbc",
        "store=redis,spring-boot-starter-data-redis",
        "lease=1ms,between 300ms and 1h",
        "retention=-1s,resilience.idempotency.retention",
        "max-request-size=0,resilience.idempotency.max-request-size",
        "memory.max-entries=0,resilience.idempotency.memory.max-entries"
    })
    void aBadSettingStopsTheStartAndNamesTheFix(String setting, String fix) {
        assertFails(runner.withPropertyValues("resilience.idempotency." + setting), fix);
    }

    @Test
    void anAnnotationThatCannotWorkStopsTheStart() {
        assertFails(runner.withBean(Final.class), "Final.order", "remove that modifier");
        assertFails(runner.withBean(Service.class), "Service.order", "not a handler method");
        assertFails(runner.withBean(Fine.class).withPropertyValues("kept=soon"), "Fine.order", "like 24h");
    }

    record Order(String sku, int quantity) {}

    record Receipt(String id) {}

    @RestController
    static class Orders {
        private final Function<Order, Receipt> checkout = order -> new Receipt(order.sku());

        @Idempotent
        @PostMapping("/orders")
        Receipt order(@RequestBody Order order) {
            return checkout.apply(order);
        }
    }

    @RestController
    static class Fine {
        @Idempotent(retention = "${kept:1h}")
        @PostMapping("/")
        void order() {}
    }

    @RestController
    static class Final {
        @Idempotent
        @PostMapping("/")
        final void order() {}
    }

    static class Service {
        @Idempotent
        void order() {}
    }
}
