package dev.ballast.resilience.spring.internal.method.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.RateLimit;
import dev.ballast.resilience.annotation.ServeStale;
import dev.ballast.resilience.spring.internal.method.advice.Apps;
import dev.ballast.resilience.spring.internal.method.advice.Remote;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class KeysTest {

    public record Query(String sku, String session) {}

    public static class Regions {
        public String of(String host) {
            return host.substring(0, 2);
        }
    }

    public static class Service {
        @Autowired
        Remote remote;

        @ServeStale(ifError = "1h", key = "#query.sku")
        public String priceOf(Query query) {
            return remote.call();
        }

        @CircuitBreaker(minimumCalls = 1, key = "#host")
        public String fetch(String host) {
            return remote.call();
        }

        @RateLimit(permits = 1, per = "1h", key = "@regions.of(#p0) + methodName")
        public void send(String host) {}

        @ServeStale(ifError = "1h", key = "{#a0, #root.args[1]}")
        public String pair(int one, int two, int ignored) {
            return remote.call();
        }

        @Degradable
        @ServeStale(ifError = "1h", key = "T(Integer).valueOf(#secret)")
        public List<String> parsed(String secret) {
            return remote.call();
        }

        @Degradable
        @ServeStale(ifError = "1h", key = "#secret.sku")
        public List<String> odd(Object secret) {
            return remote.call();
        }
    }

    private static void with(BiConsumer<Service, Remote> test) {
        Apps.with(Remote.class, Regions.class, Service.class)
                .withClassLoader(
                        new org.springframework.boot.test.context.FilteredClassLoader("org.springframework.security"))
                .run(context -> test.accept(context.getBean(Service.class), context.getBean(Remote.class)));
    }

    @Test
    void aKeyTakesThePlaceOfTheArguments() {
        with((service, remote) -> {
            remote.then("9.99", "pair");
            service.priceOf(new Query("sku-1", "a"));
            service.pair(1, 2, 3);
            assertThat(service.priceOf(new Query("sku-1", "b"))).isEqualTo("9.99");
            assertThat(service.pair(1, 2, 4)).isEqualTo("pair");
            assertThat(remote.attemptsOf(() -> service.priceOf(new Query("sku-2", "a"))))
                    .isEqualTo(1);
            assertThat(remote.attemptsOf(() -> service.pair(1, 3, 3))).isEqualTo(1);
        });
    }

    @Test
    void eachKeyHasItsOwnBreakerAndRate() {
        with((service, remote) -> {
            remote.attemptsOf(() -> service.fetch("bad"));
            assertThatThrownBy(() -> service.fetch("bad")).isInstanceOf(CallRejectedException.class);
            remote.then("fine");
            assertThat(service.fetch("good")).isEqualTo("fine");

            service.send("eu-1");
            service.send("us-1");
            assertThatThrownBy(() -> service.send("eu-2")).isInstanceOf(CallRejectedException.class);
        });
    }

    @Test
    void aKeyWithoutAValueIsTheCallersMistakeAndQuotesNoArgument() {
        with((service, remote) -> {
            for (Throwable thrown : List.of(
                    catchThrowable(() -> service.priceOf(null)), catchThrowable(() -> service.odd("hunter2")))) {

                assertThat(thrown)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining("its key")
                        .hasMessageNotContaining("hunter2")
                        .hasNoCause();
            }
            assertThatThrownBy(() -> service.parsed("one")).isInstanceOf(NumberFormatException.class);
            assertThat(remote.calls()).isZero();
        });
    }

    static class Batches {

        @Dependency("bytes")
        @RateLimit(permits = 1, per = "1h", key = "#token")
        public void bytes(byte[] token) {}

        @Dependency("all")
        @RateLimit(permits = 1, per = "1h", key = "#root.args")
        public void all(String shop, int[] ids) {}

        @Dependency("list")
        @RateLimit(permits = 1, per = "1h", key = "#ids")
        public void list(List<Integer> ids) {}
    }

    @Test
    void arraysAndListsAreKeysByTheContentThatTheyHadAtTheCall() {
        Apps.with(Batches.class).run(context -> {
            Batches batches = context.getBean(Batches.class);
            for (IntConsumer call : List.<IntConsumer>of(
                    id -> batches.bytes(new byte[] {(byte) id}), id -> batches.all("shop", new int[] {id}), id -> {
                        List<Integer> reused = new ArrayList<>(List.of(id));
                        batches.list(reused);
                        reused.clear();
                    })) {
                call.accept(1);
                call.accept(2);
                assertThatThrownBy(() -> call.accept(1)).isInstanceOf(CallRejectedException.class);
            }
        });
    }

    static class Pairs {
        @RateLimit(permits = 1, per = "1h", key = "#p1.length()")
        public void send(String p1, String p2) {}
    }

    @Test
    void aParametersOwnNameWinsOverAPosition() {
        Apps.with(Pairs.class).run(context -> {
            Pairs pairs = context.getBean(Pairs.class);
            pairs.send("a", "same");
            pairs.send("bb", "same");

            assertThatThrownBy(() -> pairs.send("c", "another")).isInstanceOf(CallRejectedException.class);
        });
    }

    static class Wrong {
        @CircuitBreaker(key = "#hots")
        public void misspelt(String host) {}

        @CircuitBreaker(key = "host")
        public void bare(String host) {}

        @CircuitBreaker(key = "#host +")
        public void broken(String host) {}

        @CircuitBreaker(key = " ")
        public void blank(String host) {}

        @CircuitBreaker(key = "#host.concat(#p1)")
        public void beyond(String host) {}

        @CircuitBreaker(key = "#query.skew")
        public void property(Query query) {}

        @CircuitBreaker(key = "@nobody.of(#host)")
        public void bean(String host) {}
    }

    @Test
    void aKeyThatCanNeverWorkFailsAtStartUp() {
        assertThat(Apps.mistakes(Apps.with(Wrong.class)))
                .satisfiesExactly(
                        mistake -> assertThat(mistake).contains("bare(String)", "Use #host"),
                        mistake -> assertThat(mistake).contains("bean(String)", "no bean @nobody"),
                        mistake -> assertThat(mistake).contains("beyond(String)", "no parameter #p1"),
                        mistake -> assertThat(mistake).contains("blank(String)", "not an expression"),
                        mistake -> assertThat(mistake).contains("broken(String)", "not an expression"),
                        mistake -> assertThat(mistake).contains("misspelt(String)", "#hots", "Use #host"),
                        mistake -> assertThat(mistake).contains("property(Query)", "no public property skew"));
    }
}
