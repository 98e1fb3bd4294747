package dev.ballast.resilience.spring.internal.method.reactor

import dev.ballast.resilience.Ballast
import dev.ballast.resilience.TimeLimitException
import dev.ballast.resilience.annotation.Bulkhead
import dev.ballast.resilience.annotation.Degradable
import dev.ballast.resilience.annotation.Dependency
import dev.ballast.resilience.annotation.Retryable
import dev.ballast.resilience.annotation.ServeStale
import dev.ballast.resilience.annotation.TimeLimit
import dev.ballast.resilience.internal.engine.Engine
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy
import java.io.IOException
import java.util.concurrent.atomic.AtomicInteger
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.catch
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterAll
import org.junit.jupiter.api.BeforeEach
import org.junit.jupiter.api.Tag
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.TestInstance
import org.springframework.context.annotation.AnnotationConfigApplicationContext

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class CoroutinesTest {
    private val context = AnnotationConfigApplicationContext(Script::class.java, Reviews::class.java, ReactiveApplication::class.java)
    private val engine = context.getBean(Engine::class.java)
    private val reviews = context.getBean(Reviews::class.java)
    private val script = context.getBean(Script::class.java)

    @BeforeEach
    fun reset() {
        engine.reset()
        engine.skipPauses(true)
        script.calls.set(0)
        script.failures = Int.MAX_VALUE
    }

    @AfterAll
    fun stop() = context.close()

    private fun test(body: suspend kotlinx.coroutines.CoroutineScope.() -> Unit) = runBlocking { withTimeout(60_000, body) }

    @Test
    fun aFailureAfterSuspendingGetsItsAttemptsAndASuspendingFallback() = test {
        assertThat(reviews.best("sku-1")).isEqualTo("no review of sku-1: down")
        assertThat(script.calls).hasValue(3)
    }

    @Test
    fun aFunctionsOwnTimeoutIsTransient() = test {
        assertThat(reviews.impatient()).isEmpty()
        assertThat(script.calls).hasValue(3)
    }

    @Test
    fun aRetryCanSucceed() = test {
        script.failures = 2
        assertThat(reviews.best("sku-1")).isEqualTo("answer 3")
    }

    @Test
    fun aFallbackNeedNotSuspendOrExist() = test {
        assertThat(reviews.count()).isZero()
        assertThat(reviews.all()).isEmpty()
        reviews.report()
        assertThat(script.calls).hasValue(3)
        assertThat(reviews.ratingOf("sku-1")).isEqualTo("sku-1 has no rating yet")
    }

    @Test
    fun theContinuationIsNoPartOfAStaleKey() = test {
        script.failures = 0
        reviews.remembered("sku-1")
        script.failures = Int.MAX_VALUE

        assertThat(reviews.remembered("sku-1")).isEqualTo("answer 1")
        assertThat(runCatching { reviews.remembered("sku-2") }.exceptionOrNull()).isInstanceOf(IOException::class.java)
    }

    @Test
    fun cancellingTheCallerCancelsTheFunctionAndReturnsItsPermit() = test {
        val started = CompletableDeferred<Unit>()
        val stopped = CompletableDeferred<Unit>()
        val caller = launch { reviews.narrow(started, stopped) }
        started.await()
        assertThat(BulkheadPolicy.STATE.of(engine.dependency("narrow")!!).inUse()).isOne()

        caller.cancelAndJoin()
        stopped.await()
        assertThat(BulkheadPolicy.STATE.of(engine.dependency("narrow")!!).inUse()).isZero()
    }

    @Test
    fun aTimeLimitEndsAFunctionThatNeverResumes() = test {
        assertThat(runCatching { reviews.hang() }.exceptionOrNull()).isInstanceOf(TimeLimitException::class.java)
    }

    @Test
    fun theDeadlineFollowsTheFunctionToAnotherDispatcherAndNotItsCaller() = test {
        assertThat(reviews.hasDeadline()).isTrue()
        assertThat(Ballast.timeLeft()).isEmpty()
    }

    @Test
    fun aFlowIsRetriedAndReplacedOnlyUntilItEmits() = test {
        script.failures = 1
        assertThat(reviews.feed().toList()).containsExactly("answer 2")

        script.failures = Int.MAX_VALUE
        assertThat(reviews.feed().toList()).containsExactly("spare")
        assertThat(reviews.lateFeed().catch { emit("failed") }.toList()).containsExactly("first", "failed")
    }

    class Script {
        val calls = AtomicInteger()

        @Volatile
        var failures = 0

        /** It waits for nothing: the delay makes it really suspend, and resume on another thread. */
        suspend fun answer(): String {
            delay(1)
            val call = calls.incrementAndGet()
            return if (call <= failures) throw IOException("down") else "answer $call"
        }
    }

    class RatingsApi(private val script: Script) {
        suspend fun fetch(sku: String): String = "$sku: ${script.answer()}"
    }

    open class Reviews(private val script: Script) {
        private val ratingsApi = RatingsApi(script)

        @Retryable
        @Degradable(fallback = "noReview")
        open suspend fun best(sku: String): String = script.answer()

        private suspend fun noReview(sku: String, failure: IOException): String {
            delay(1)
            return "no review of $sku: ${failure.message}"
        }

        // snippet: suspending
        @Retryable
        @Degradable(fallback = "unrated")
        open suspend fun ratingOf(sku: String): String = ratingsApi.fetch(sku)

        private fun unrated(sku: String): String = "$sku has no rating yet"
        // end snippet

        @Degradable(fallback = "none")
        open suspend fun count(): Int = script.answer().length

        private fun none(): Int = 0

        @Retryable
        @Degradable
        open suspend fun impatient(): List<String> {
            script.calls.incrementAndGet()
            return withTimeout(1) { awaitCancellation() }
        }

        @Degradable
        open suspend fun all(): List<String> = listOf(script.answer())

        @Degradable
        open suspend fun report() {
            script.answer()
        }

        @ServeStale(ifError = "1h", shared = true)
        open suspend fun remembered(sku: String): String = script.answer()

        @Dependency("narrow")
        @Bulkhead(maxConcurrent = 1)
        open suspend fun narrow(started: CompletableDeferred<Unit>, stopped: CompletableDeferred<Unit>) {
            try {
                started.complete(Unit)
                awaitCancellation()
            } finally {
                stopped.complete(Unit)
            }
        }

        @TimeLimit(attempt = "20ms")
        open suspend fun hang(): String = awaitCancellation()

        @TimeLimit(total = "1m")
        open suspend fun hasDeadline(): Boolean = withContext(Dispatchers.IO) { Ballast.timeLeft().isPresent }

        @Retryable
        @Degradable(fallback = "spare")
        open fun feed(): Flow<String> = flow { emit(script.answer()) }

        @Retryable
        @Degradable(fallback = "spare")
        open suspend fun lateFeed(): Flow<String> = flow {
            emit("first")
            emit(script.answer())
        }

        private fun spare(): Flow<String> = flowOf("spare")
    }
}
