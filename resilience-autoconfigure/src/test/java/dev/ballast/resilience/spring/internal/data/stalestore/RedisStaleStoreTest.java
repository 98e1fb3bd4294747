package dev.ballast.resilience.spring.internal.data.stalestore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.SerializationFeature;
import dev.ballast.resilience.internal.policy.stale.StaleKey;
import dev.ballast.resilience.internal.policy.stale.StaleStore.MethodStore;
import dev.ballast.resilience.internal.policy.stale.StaleStore.Stored;
import dev.ballast.resilience.internal.scope.Caller;
import dev.ballast.resilience.spring.servers.RedisServer;
import java.io.InputStream;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.ResolvableType;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.json.Jackson2ObjectMapperBuilder;

/** Two stores stand for two instances.  */
@Tag("slow")
class RedisStaleStoreTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration PATIENT = Duration.ofSeconds(30);
    private static final Type REVIEWS =
            ResolvableType.forClassWithGenerics(List.class, Review.class).getType();
    private static final List<Review> GOOD = List.of(new Review("très bon", LocalDate.of(2027, 1, 5)));
    private static final StaleKey ALICE = key(List.of("sku-1"), "alice", null);
    private static final StaleKey BOB = key(List.of("sku-1"), "bob", null);
    private static final StaleKey OTHER_SKU = key(List.of("sku-2"), "alice", null);
    private static final JsonCodec JSON = Jackson2Codec.of(new StaticListableBeanFactory());

    private final String id = UUID.randomUUID().toString();
    private final RedisConnectionFactory redis = RedisServer.shared().connections();
    private final StringRedisTemplate raw = new StringRedisTemplate(redis);
    private final RedisStaleStore first = store(redis, JSON, PATIENT);
    private final MethodStore here = first.open(id, REVIEWS, HOUR);
    private final MethodStore there = store(redis, JSON, PATIENT).open(id, REVIEWS, HOUR);

    record Review(String text, LocalDate day) {}

    private static RedisStaleStore store(RedisConnectionFactory connections, JsonCodec json, Duration timeout) {
        return new RedisStaleStore(() -> connections, () -> json, "shop", timeout, 1000, Instant::now);
    }

    private void save(Object value, Instant began, StaleKey... keys) {
        for (StaleKey key : keys) {
            here.save(key, new Stored(value, began), began, 100);
        }
        written();
    }

    private void written() {
        await().pollInterval(Duration.ofMillis(1)).atMost(PATIENT).until(first::flush);
    }

    private static Instant ago(int seconds) {
        return Instant.now().minusSeconds(seconds).truncatedTo(ChronoUnit.MICROS);
    }

    private String nameOf(StaleKey key) {
        return new RedisKeyNames("shop", id, REVIEWS).of(key);
    }

    @Test
    void aValueReachesAnotherInstanceForTheSameCallerOnlyAndExpires() {
        Instant at = ago(1);
        save(GOOD, at, ALICE);

        assertThat(there.load(ALICE)).isEqualTo(new Stored(GOOD, at));
        assertThat(Stream.of(
                                BOB,
                                OTHER_SKU,
                                key(List.of("sku-1"), null, null),
                                key(List.of("sku-1"), "alice", "tenant"))
                        .map(there::load))
                .containsOnlyNulls();
        assertThat(raw.getExpire(nameOf(ALICE))).isBetween(3000L, 3600L);
    }

    /** As a test's clock is, once the kit has moved it. */
    @ParameterizedTest
    @ValueSource(ints = {-2, 2})
    void valuesAndEvictionsGoByTheApplicationsClock(int daysOff) {
        Instant now = Instant.now().plus(Duration.ofDays(daysOff));
        RedisStaleStore store = new RedisStaleStore(() -> redis, () -> JSON, "shop", PATIENT, 1000, () -> now);
        MethodStore values = store.open(id, REVIEWS, HOUR);
        Instant began = now.minusSeconds(1);

        values.save(ALICE, new Stored(GOOD, began), began, 100);
        await().atMost(PATIENT).until(store::flush);
        assertThat(values.load(ALICE).value()).isEqualTo(GOOD);

        values.evictAll();
        await().atMost(PATIENT).until(store::flush);
        assertThat(values.load(ALICE)).isNull();
    }

    @Test
    void jackson2And3ReadEachOthersValues() {
        RedisStaleStore newer = store(redis, Jackson3Codec.of(new StaticListableBeanFactory()), PATIENT);
        MethodStore values = newer.open(id, REVIEWS, HOUR);
        save(GOOD, ago(1), ALICE);
        values.save(BOB, new Stored(GOOD, ago(1)), ago(1), 100);

        assertThat(values.load(ALICE).value()).isEqualTo(GOOD);
        assertThat(await().atMost(PATIENT)
                        .until(() -> there.load(BOB), Objects::nonNull)
                        .value())
                .isEqualTo(GOOD);
    }

    @Test
    void eachEvictionCoversWhatItNames() {
        save(GOOD, ago(1), ALICE, BOB, OTHER_SKU);

        here.evict(ALICE);
        assertThat(served()).containsExactly(BOB, OTHER_SKU);
        here.evictArguments(List.of("sku-1"));
        assertThat(served()).containsExactly(OTHER_SKU);
        here.evictAll();
        assertThat(served()).isEmpty();
    }

    private static StaleKey aliceOf(String issuer) {
        return new StaleKey(ALICE.arguments(), Caller.named("alice", issuer), null, null);
    }

    private static StaleKey visitor(String session) {
        return new StaleKey(ALICE.arguments(), new Caller(null, null, session), null, null);
    }

    /** The literal tests show that this is the name and the record of version 0.1.0. */
    private void writeByNameAlone(StaleKey key, Instant at, String json) {
        long stamp = StaleRecord.micros(at);
        raw.opsForValue().set(nameOf(key), "1 " + stamp + " " + stamp + " " + json);
    }

    @Test
    void namesakesAndSessionsGetNothingThatThisVersionStoredForAnother() {
        StaleKey nobody = key(ALICE.arguments(), null, null);
        save(GOOD, ago(1), ALICE, aliceOf("east"), nobody, visitor("a"));

        assertThat(Stream.of(aliceOf("west"), visitor("b")).map(there::load)).containsOnlyNulls();
        assertThat(Stream.of(ALICE, aliceOf("east"), nobody, visitor("a")).map(there::load))
                .doesNotContainNull();
    }

    @Test
    void aValueStoredByNameAloneServesUntilTheCallerHasItsOwnOrEvicts() {
        writeByNameAlone(ALICE, ago(5), "[]");
        assertThat(there.load(aliceOf("east")).value()).isEqualTo(List.of());

        save(GOOD, ago(4), aliceOf("east"));
        writeByNameAlone(ALICE, ago(3), "[]");
        assertThat(there.load(aliceOf("east")).value()).isEqualTo(GOOD);

        here.evict(aliceOf("east"));
        written();
        assertThat(Stream.of(aliceOf("east"), ALICE).map(there::load)).containsOnlyNulls();
    }

    @Test
    void anEvictionByNameAloneCoversTheValueOfAFinerCaller() {
        save(GOOD, ago(2), aliceOf("east"));

        writeByNameAlone(ALICE, ago(1), "");

        assertThat(there.load(aliceOf("east"))).isNull();
    }

    private List<StaleKey> served() {
        written();
        return Stream.of(ALICE, BOB, OTHER_SKU)
                .filter(key -> there.load(key) != null)
                .toList();
    }

    @Test
    void anEvictionWinsOverACallThatBeganBeforeIt() {
        here.evict(ALICE);
        here.evictArguments(List.of("sku-2"));
        written();

        save(GOOD, ago(1), ALICE, OTHER_SKU);
        assertThat(served()).isEmpty();
        save(GOOD, ago(-1), ALICE, OTHER_SKU);
        assertThat(served()).containsExactly(ALICE, OTHER_SKU);
    }

    @Test
    void anEvictionThatRedisMissedHoldsHereAtOnceAndElsewhereLater() {
        try (RedisServer own = RedisServer.start();
                RedisConnection admin = own.connections().getConnection()) {
            MethodStore writer = store(own.connections(), JSON, PATIENT).open(id, REVIEWS, HOUR);
            MethodStore reader = store(own.connections(), JSON, PATIENT).open(id, REVIEWS, HOUR);
            writer.save(ALICE, new Stored(GOOD, ago(1)), ago(1), 100);
            await().atMost(PATIENT).until(() -> reader.load(ALICE) != null);
            admin.serverCommands().setConfig("maxmemory", "1");

            // More than can wait, so that the last has to become an eviction of everything.
            IntStream.range(0, WriteBehindQueue.MAX_PENDING).forEach(i -> writer.evictArguments(List.of(i)));
            writer.evict(ALICE);
            assertThat(writer.load(ALICE)).isNull();
            assertThat(reader.load(ALICE)).isNotNull();

            admin.serverCommands().setConfig("maxmemory", "0");
            await().atMost(Duration.ofMinutes(1)).until(() -> reader.load(ALICE) == null);
        }
    }

    @Test
    void onlyAsManyBytesWaitAsFitAndTheirRoomIsFreedAfterwards() {
        try (RedisServer own = RedisServer.start();
                RedisConnection admin = own.connections().getConnection()) {
            RedisStaleStore store = store(own.connections(), JSON, PATIENT);
            MethodStore values = store.open(id, REVIEWS, HOUR);
            admin.serverCommands().setConfig("maxmemory", "1");

            // The second value for a key takes the room of the first.
            Stream.of(ALICE, BOB, BOB, OTHER_SKU)
                    .forEach(key -> values.save(key, new Stored(GOOD, ago(1)), ago(1), 400));
            admin.serverCommands().setConfig("maxmemory", "0");
            await().atMost(PATIENT).until(store::flush);
            assertThat(Stream.of(ALICE, BOB, OTHER_SKU).filter(key -> values.load(key) != null))
                    .containsExactly(ALICE, BOB);

            values.save(OTHER_SKU, new Stored(GOOD, ago(1)), ago(1), 5000);
            await().atMost(PATIENT).until(store::flush);
            assertThat(values.load(OTHER_SKU))
                    .as("larger than the bound, but alone")
                    .isNotNull();
        }
    }

    /** The client keeps each command that has timed out, so sending the value again and again would fill the heap. */
    @Test
    void aFrozenRedisIsSentAValueOnlyOnce() {
        try (RedisServer own = RedisServer.start()) {
            LettuceConnectionFactory impatient = new LettuceConnectionFactory(
                    new RedisStandaloneConfiguration("127.0.0.1", own.port()),
                    LettuceClientConfiguration.builder()
                            .commandTimeout(Duration.ofMillis(250))
                            .build());
            impatient.afterPropertiesSet();
            try {
                await().atMost(PATIENT)
                        .ignoreExceptions()
                        .until(() -> !new StringRedisTemplate(impatient).hasKey("any"));
                RedisStaleStore store = store(impatient, JSON, PATIENT);
                Counted value = new Counted();
                own.freeze();

                store.open(id, Counted.class, HOUR)
                        .save(key(List.of(), null, null), new Stored(value, ago(1)), ago(1), 100);

                assertThat(Stream.generate(store::flush).limit(3)).containsOnly(false);
                assertThat(value.encodings).hasValue(1);
            } finally {
                own.kill();
                impatient.destroy();
            }
        }
    }

    static class Counted {
        private final AtomicInteger encodings = new AtomicInteger();

        public int getEncoding() {
            return encodings.incrementAndGet();
        }

        public void setEncoding(int ignored) {}
    }

    @Test
    void aRedisThatHasDiedMissesAndTakesWritesWithoutFailing() {
        try (RedisServer own = RedisServer.start()) {
            RedisStaleStore store = store(own.connections(), JSON, Duration.ofMillis(50));
            MethodStore values = store.open(id, REVIEWS, HOUR);
            store.start();
            own.kill();

            values.save(ALICE, new Stored(GOOD, ago(1)), ago(1), 100);
            values.evict(BOB);
            assertThat(values.load(ALICE)).isNull();
        }
    }

    @Test
    void readsALiteralRecordOfVersionOne() {
        raw.opsForValue()
                .set(
                        "ballast:stale:81d5f82d013cab1f8a4ca2e276899971:"
                                + "718f973c697226cbeac27a342f6005b33f53ba7299cf1153f53145c130957eed",
                        "1 1799143200000000 1799143200500000 \"très bon\"");

        assertThat(first.open("literal", String.class, HOUR).load(ALICE))
                .isEqualTo(new Stored("très bon", Instant.parse("2027-01-05T10:00:00.500Z")));
    }

    @Test
    void writesLiteralRecordsOfVersionOne() {
        String prefix = "ballast:stale:566bbc774e2c9546e175a60091576df0:";
        MethodStore values = first.open("written", String.class, HOUR);
        Instant began = Instant.parse("2200-01-01T00:00:00Z");

        values.save(ALICE, new Stored("très bon", began.plusMillis(500)), began, 100);
        values.evictArguments(ALICE.arguments());
        values.evictAll();
        written();

        assertThat(raw.opsForValue().get(prefix + "718f973c697226cbeac27a342f6005b33f53ba7299cf1153f53145c130957eed"))
                .isEqualTo("1 7258118400000000 7258118400500000 \"très bon\"");
        assertThat(raw.opsForValue().get(prefix + "47d66c359597f61c270f214619b08d66dd72d28d458826587b16028017687159"))
                .matches("1 (\\d{16}) \\1 ");
        assertThat(raw.opsForValue().get(prefix + "all")).matches("1 (\\d{16}) \\1 ");
    }

    /** The digest covers the full name of {@link Review}, so it changes if this test moves. */
    @Test
    void eachKindOfArgumentKeepsItsNameOfVersionOne() {
        List<Object> arguments = Arrays.asList(
                null,
                1L,
                ChronoUnit.DAYS,
                Optional.of("a"),
                Set.of("a", "b"),
                Map.of("a", true),
                new Review("a", LocalDate.of(2027, 1, 5)));

        assertThat(new RedisKeyNames("shop", id, REVIEWS).ofArguments(arguments))
                .endsWith(":2287e9824384659a8927d552e1ba960b235477f44f072fa6bdb50aea403c26af");
    }

    @Test
    void anEvictionOfALaterVersionIsObeyed() {
        save(GOOD, ago(1), ALICE);
        raw.opsForValue().set(new RedisKeyNames("shop", id, REVIEWS).ofAll(), "2 who knows");

        assertThat(there.load(ALICE)).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "2 1 1 []", "1 x y []", "1 1 1 [{", "1 1 1 {\"not\":\"a list\"}"})
    void aDamagedOrNewerRecordIsAMissAndIsReplaced(String record) {
        raw.opsForValue().set(nameOf(ALICE), record);
        assertThat(there.load(ALICE)).isNull();

        save(GOOD, ago(1), ALICE);
        assertThat(there.load(ALICE)).isNotNull();
    }

    @Test
    void anEmptyAnswerIsAValueAndOneThatIsTooLargeRemovesItsPredecessor() {
        save(null, ago(2), ALICE);
        assertThat(there.load(ALICE).value()).isNull();

        save(List.of(new Review("x".repeat(StaleValueCodec.MAX_LENGTH), null)), ago(1), ALICE);
        assertThat(there.load(ALICE)).isNull();
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anArgumentWithoutAStableNameStaysOutOfRedis(CapturedOutput output) {
        StaleKey opaque = key(List.of(new StringBuilder("secret")), null, null);
        save(GOOD, ago(1), opaque);

        assertThat(there.load(opaque)).isNull();
        assertThat(output)
                .contains("java.lang.StringBuilder", "@ServeStale(key")
                .doesNotContain("secret");
    }

    @Test
    void argumentsShareANameOnlyIfTheyAreEqual() {
        RedisKeyNames keys = new RedisKeyNames("shop", id, REVIEWS);
        List<Object> distinct = Arrays.asList(
                null,
                "null",
                1,
                1L,
                "1",
                List.of("a", "b"),
                List.of("b", "a"),
                List.of("ab"),
                Set.of("a", "b"),
                Map.of("a", "b"),
                Optional.of("1"),
                new Review("a", null),
                new Review("b", null),
                ChronoUnit.DAYS,
                "DAYS");

        assertThat(distinct.stream().map(value -> keys.ofArguments(Collections.singletonList(value))))
                .doesNotHaveDuplicates();
        assertThat(keys.ofArguments(List.of(new LinkedHashSet<>(List.of("a", "b")))))
                .isEqualTo(keys.ofArguments(List.of(new LinkedHashSet<>(List.of("b", "a")))));
    }

    @Test
    void aTypeThatJsonCannotBringBackIsRefusedAtStartUp() {
        for (Class<?> type : List.of(Object.class, List.class, Enum.class, ResponseEntity.class, InputStream.class)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> first.open(id, type, HOUR))
                    .withMessageContaining(type.getName());
        }
    }

    static class Animal {
        public String name = "Rex";
    }

    static class Dog extends Animal {
        public int barks = 3;
    }

    record Event(OffsetDateTime at, Set<String> tags, Map<String, Object> details, Animal guest) {}

    /** With Jackson 2 as Boot sets it up, and with Jackson 3. */
    private List<Object> broughtBack(Event event) {
        JsonCodec two = new Jackson2Codec(Jackson2ObjectMapperBuilder.json()
                .featuresToDisable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                .build());
        return Stream.of(two, Jackson3Codec.of(new StaticListableBeanFactory()))
                .map(json -> new StaleValueCodec(id, json, Event.class))
                .map(codec -> codec.read(codec.write(1, new Stored(event, ago(1)))))
                .map(stored -> stored == null ? null : stored.value())
                .toList();
    }

    @Test
    void offsetsAndTheOrderOfSetsSurvive() {
        Set<String> tags = new TreeSet<>(List.of("pear", "apple", "zebra", "fig", "kiwi"));
        Event event = new Event(OffsetDateTime.parse("2026-01-01T00:30+09:00"), tags, Map.of("a", 1.5), null);

        assertThat(broughtBack(event))
                .containsExactly(event, event)
                .allSatisfy(copy -> assertThat(((Event) copy).tags()).containsExactlyElementsOf(tags));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aValueThatWouldComeBackAlteredIsNotStored(CapturedOutput output) {
        Map<String, Object> amount = Map.of("amount", new BigDecimal("12345678901234567.89"));

        assertThat(broughtBack(new Event(null, null, null, new Animal()))).doesNotContainNull();
        assertThat(broughtBack(new Event(null, null, null, new Dog()))).containsOnlyNulls();
        assertThat(broughtBack(new Event(null, null, amount, null))).containsOnlyNulls();
        assertThat(output).contains("comes back altered").doesNotContain("12345678901234567");

        StaleValueCodec animals = new StaleValueCodec(id, JSON, Animal.class);
        assertThat(animals.read(animals.write(1, new Stored(new Dog(), ago(1)))))
                .isNull();
    }

    private static StaleKey key(List<Object> arguments, String principal, Object partition) {
        return new StaleKey(arguments, new Caller(principal, null, null), partition, null);
    }
}
