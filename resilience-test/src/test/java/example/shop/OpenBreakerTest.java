package example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
@BallastTest
class OpenBreakerTest {
    @Autowired
    BallastKit ballast;

    @Autowired
    Reviews reviews;

    // snippet: open
    @Test
    void anOpenBreakerSparesTheDependencyUntilAProbePasses() {
        ballast.openBreaker("reviews");

        assertThat(reviews.of("sku-1")).isEmpty();
        assertThat(ballast).hasBreaker("reviews", "open").hasAttempts("reviews", 0);

        ballast.advance(Duration.ofMinutes(10));
        assertThat(reviews.of("sku-1")).containsExactly("Floats.");
        assertThat(ballast).hasBreaker("reviews", "closed");
    }
    // end snippet

    @Test
    void theBreakerOfOneKeyLeavesTheOthersClosed(@Autowired Ballast guards) {
        Guard<String> tenants = guards.<String>guard("tenants")
                .circuitBreaker(breaker -> breaker.perKey())
                .build();

        ballast.openBreaker("tenants", List.of("eu", 1));

        assertThatThrownBy(() -> tenants.call(List.of("eu", 1), () -> "answer"))
                .isInstanceOf(CallRejectedException.class);
        assertThat(tenants.call(List.of("eu", 2), () -> "answer")).isEqualTo("answer");
    }

    @Test
    void aDependencyWithoutABreakerIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ballast.openBreaker("prices"))
                .withMessageContaining("'prices' has no breaker");
    }
}
