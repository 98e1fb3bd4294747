package dev.ballast.resilience.spring.internal.server.shedding;

import static dev.ballast.resilience.spring.internal.server.inbound.RunningServer.soon;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.internal.overload.shedding.Shedder;
import dev.ballast.resilience.internal.time.VirtualTime;
import dev.ballast.resilience.spring.internal.actuate.meter.MetersConfiguration;
import dev.ballast.resilience.spring.internal.server.inbound.RunningServer;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Import;

@Tag("slow")
class ObservedSheddingTest {

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void aFullServerQueuesRefusesAndSkipsNothingButCounts(WebApplicationType stack) {
        try (RunningServer server = new RunningServer(
                stack,
                Binders.class,
                "resilience.shedding.enabled=true",
                "resilience.shedding.observe=true",
                "resilience.shedding.max-concurrent=1",
                "resilience.shedding.max-queue-age=1m")) {
            Shedder shedder = server.bean(Shedder.class);
            HeldHandlers handlers = server.bean(HeldHandlers.class);
            VirtualTime time = server.bean(VirtualTime.class);
            MeterRegistry meters = new SimpleMeterRegistry();
            server.bean(Binders.class).all().forEach(binder -> binder.bindTo(meters));
            server.send(server.request("/hold"));
            soon().until(() -> handlers.held.size() == 1);

            // It would wait in vain, and what matters less would then be refused at once.
            assertThat(server.get("/page").body()).isEqualTo("reviews");
            time.advance(ofMinutes(1));
            assertThat(server.get("/reports/sales").body()).isEqualTo("report");
            // This one would get the slot.
            assertThat(server.get("/page").body()).isEqualTo("reviews");
            assertThat(shedder.queued()).isZero();
            handlers.held.remove().complete("done");
            soon().until(() -> shedder.inFlight() == 0);

            server.assertCounted(4, 0, 0, 0);
            assertThat(meters.get("resilience.observed")
                            .tags("dependency", "server", "action", "shed")
                            .functionCounter()
                            .count())
                    .isEqualTo(2);
            assertThat(meters.get("resilience.shedding.observed")
                            .tag("importance", "BACKGROUND")
                            .functionCounter()
                            .count())
                    .isOne();
            assertThat(meters.get("resilience.shed").functionCounters())
                    .extracting(FunctionCounter::count)
                    .containsOnly(0.0);
        }
    }

    @Import({SheddingSuite.Application.class, MetersConfiguration.class})
    record Binders(List<MeterBinder> all) {}
}
