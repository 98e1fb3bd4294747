package example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.header;

import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.web.servlet.MockMvc;

@TestPropertySource(
        properties = {
            "resilience.degradation.header=true",
            "resilience.dependencies.outside-the-slice.beans=prices",
            "resilience.dependencies.outside-the-slice.policies=breaker",
            "spring.autoconfigure.exclude=org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration"
        })
// snippet: slice
@WebMvcTest(Pages.class)
@Import(Reviews.class)
@BallastTest
class SliceTest {
    // end snippet

    @Autowired
    BallastKit ballast;

    @Test
    void policiesAndTheRequestScopeWorkInAWebSlice(@Autowired MockMvc mvc) throws Exception {
        ballast.fail("reviews");

        mvc.perform(get("/reviews"))
                .andExpect(content().json("[]"))
                .andExpect(header().string("X-Degraded", "reviews"));

        assertThat(ballast).isDegradedOnlyFor("reviews").hasAttempts("reviews", 3);
    }

    @Test
    void theSliceStaysASlice(@Autowired ApplicationContext context) {
        assertThat(context.getBeanNamesForType(Prices.class)).isEmpty();
        assertThat(context.containsBean("meterRegistryPostProcessor")).isFalse();
    }
}
