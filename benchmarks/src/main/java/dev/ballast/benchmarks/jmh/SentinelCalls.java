package dev.ballast.benchmarks.jmh;

import com.alibaba.csp.sentinel.annotation.SentinelResource;
import com.alibaba.csp.sentinel.annotation.aspectj.SentinelResourceAspect;
import com.alibaba.csp.sentinel.slots.block.RuleConstant;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRule;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRuleManager;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import java.util.List;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.springframework.context.annotation.Bean;

/** The same calls through Sentinel's annotation. It has no retry, and keeps statistics of its own instead of meters. */
@State(Scope.Benchmark)
public class SentinelCalls {
    static {
        // It would otherwise write under the user's home.
        System.setProperty("csp.sentinel.log.dir", "benchmarks/target/sentinel");
    }

    private final Client client =
            Applications.start(Client.class, "resilience.enabled=false").getBean(Client.class);
    private String key = "sku-1";

    @Setup
    public void check() {
        DegradeRuleManager.loadRules(List.of(breaker("stack"), breaker("open")));
        limitThreadsTo(0);
        Applications.expect(Work.REDUCED, stack());
        limitThreadsTo(50);
        Applications.expect(Work.REDUCED, client.stack(Work.BROKEN));
        // Its window is aligned with the clock, so these may fall into two.
        IntStream.range(0, 40).forEach(i -> client.open(Work.BROKEN));
        Applications.expect(Work.REDUCED, open());
        Applications.expect(Work.ANSWER, stack());
    }

    private static DegradeRule breaker(String resource) {
        return new DegradeRule(resource)
                .setGrade(RuleConstant.DEGRADE_GRADE_EXCEPTION_RATIO)
                .setCount(0.5)
                .setMinRequestAmount(20)
                .setStatIntervalMs(30_000)
                .setTimeWindow(3600);
    }

    private static void limitThreadsTo(int threads) {
        FlowRuleManager.loadRules(List.of(
                new FlowRule("stack").setGrade(RuleConstant.FLOW_GRADE_THREAD).setCount(threads)));
    }

    @Benchmark
    public String stack() {
        return client.stack(key);
    }

    @Benchmark
    public String open() {
        return client.open(key);
    }

    public static class Client extends Work {
        @Bean
        static SentinelResourceAspect aspect() {
            return new SentinelResourceAspect();
        }

        @SentinelResource(value = "stack", fallback = "reduced")
        public String stack(String key) {
            return answer(key);
        }

        @SentinelResource(value = "open", fallback = "reduced")
        public String open(String key) {
            return answer(key);
        }

        public String reduced(String key, Throwable failure) {
            return REDUCED;
        }
    }
}
