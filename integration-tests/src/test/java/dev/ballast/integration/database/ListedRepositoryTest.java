package dev.ballast.integration.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.integration.app.Scenario;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

@Scenario
class ListedRepositoryTest {

    @Autowired
    ListedOrders orders;

    @Autowired
    Engine engine;

    @Test
    void itsOwnQueriesAndThoseThatItInheritsAreProtected() {
        LongAdder successes = engine.dependency("database-listed").counters().calls(CallOutcome.SUCCESS);

        assertThatThrownBy(orders::slowQuery).isInstanceOf(TimeLimitException.class);
        PlacedOrder saved = orders.save(new PlacedOrder("listed"));
        assertThat(orders.findById(saved.id)).isPresent();
        orders.delete(saved);

        assertThat(successes.sum()).isEqualTo(3);
    }
}
