package dev.ballast.resilience.internal.failure;

import static dev.ballast.resilience.FailureKind.*;
import static dev.ballast.resilience.internal.failure.Verdict.Trait.*;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.suite.Logs;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.UndeclaredThrowableException;
import java.net.ConnectException;
import java.net.MalformedURLException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.nio.charset.MalformedInputException;
import java.nio.file.NoSuchFileException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ClassifierTest {

    static Stream<Arguments> known() {
        return Stream.of(
                arguments(new IOException(), Verdict.of(TRANSIENT)),
                arguments(new SocketTimeoutException(), Verdict.of(TRANSIENT, TIMEOUT)),
                arguments(new HttpTimeoutException(""), Verdict.of(TRANSIENT, TIMEOUT)),
                arguments(new IOException(new TimeoutException()), Verdict.of(TRANSIENT, TIMEOUT)),
                arguments(
                        new TimeoutException().initCause(new CancellationException()), Verdict.of(TRANSIENT, TIMEOUT)),
                arguments(new HttpConnectTimeoutException(""), Verdict.of(TRANSIENT, TIMEOUT, NOT_SENT)),
                arguments(new IOException(new ConnectException()), Verdict.of(TRANSIENT, NOT_SENT)),
                arguments(new UnknownHostException(), Verdict.of(TRANSIENT, NOT_SENT)),
                arguments(new NoRouteToHostException(), Verdict.of(TRANSIENT, NOT_SENT)),
                arguments(
                        new SSLHandshakeException("").initCause(new CertificateException()),
                        Verdict.of(FAILED, NOT_SENT)),
                arguments(new SSLPeerUnverifiedException(""), Verdict.of(FAILED, NOT_SENT)),
                arguments(new FileNotFoundException(), Verdict.of(FAILED)),
                arguments(new NoSuchFileException(""), Verdict.of(FAILED)),
                arguments(new MalformedURLException(), Verdict.of(FAILED)),
                arguments(new MalformedInputException(1), Verdict.of(FAILED)),
                arguments(new IllegalStateException(), Verdict.of(FAILED, UNRECOGNISED)),
                arguments(new IllegalStateException(new NumberFormatException()), Verdict.of(FAILED, UNRECOGNISED)),
                arguments(new IllegalArgumentException(), Verdict.of(CALLER)),
                arguments(new OutOfMemoryError(), Verdict.of(ABANDONED)),
                arguments(new CancellationException(), Verdict.of(ABANDONED)),
                arguments(new IOException(new InterruptedException()), Verdict.of(ABANDONED)),
                arguments(
                        new IOException(new TimeLimitException("a", ofSeconds(1), new InterruptedException())),
                        Verdict.of(TRANSIENT, TIMEOUT)),
                arguments(new CallRejectedException("a", "shed", Duration.ZERO), Verdict.of(REJECTED)),
                arguments(new UnknownOutcomeException("a", List.of(), new IOException()), Verdict.of(UNKNOWN_OUTCOME)),
                arguments(new SQLException("", "40001"), Verdict.CONFLICT),
                arguments(new SQLException("ORA-00060", "61000", 60), Verdict.CONFLICT),
                arguments(new SQLException("ORA-08177", "72000", 8177), Verdict.CONFLICT),
                arguments(new SQLException("ORA-01013", "72000", 1013), Verdict.of(FAILED, DATABASE)),
                arguments(new SQLException("", "08006", new ConnectException()), Verdict.of(TRANSIENT, DATABASE)),
                arguments(new SQLException("", "08000"), Verdict.of(TRANSIENT, DATABASE)),
                arguments(new SQLRecoverableException(), Verdict.of(TRANSIENT, DATABASE)),
                arguments(new SQLException("", "HY000", 1205), Verdict.of(TRANSIENT, DATABASE)),
                arguments(new SQLException("", "HY000", 1), Verdict.of(FAILED, DATABASE)),
                arguments(new SQLException("", "53300"), Verdict.of(TRANSIENT, DATABASE, NOT_SENT)),
                arguments(new SQLTransientConnectionException(), Verdict.of(TRANSIENT, DATABASE, NOT_SENT)),
                arguments(new SQLException("", "57014"), Verdict.of(TRANSIENT, DATABASE, TIMEOUT)),
                arguments(new SQLTimeoutException(), Verdict.of(TRANSIENT, DATABASE, TIMEOUT)),
                arguments(new SQLException("", "40003"), Verdict.of(UNKNOWN_OUTCOME, DATABASE)),
                arguments(new SQLException("", "23505"), Verdict.of(REFUSED, DATABASE)),
                arguments(new SQLException("", "22001"), Verdict.of(REFUSED, DATABASE)),
                arguments(new SQLException("", "02000"), Verdict.of(REFUSED, DATABASE)),
                arguments(new SQLException("", "42601", new IOException()), Verdict.of(FAILED, DATABASE)),
                arguments(new SQLException(), Verdict.of(FAILED, DATABASE)),
                arguments(new SQLException(new SQLException("", "40P01")), Verdict.CONFLICT));
    }

    @ParameterizedTest
    @MethodSource("known")
    void wrappersChangeNothing(Throwable failure, Verdict expected) {
        for (Throwable wrapped : List.of(
                failure,
                new CompletionException(failure),
                new UndeclaredThrowableException(new InvocationTargetException(new ExecutionException(failure))))) {
            assertThat(Classifier.builtIn().classify(wrapped, List.of())).isEqualTo(expected);
        }
    }

    @Test
    void aPreferredClassifierSeesTheWholeChainBeforeTheOneForAll() {
        Classifier classifier = new Classifier(link -> FailureKind.REFUSED, List.of(), List.of());
        FailureClassifier broken = link -> {
            throw new IllegalStateException();
        };
        List<FailureClassifier> preferred =
                List.of(broken, link -> link instanceof IOException ? FailureKind.FAILED : null);
        Throwable wrapped = new RuntimeException(new IOException());

        assertThat(classifier.classify(wrapped, List.of(), preferred).kind()).isEqualTo(FailureKind.FAILED);
        assertThat(classifier
                        .classify(new RuntimeException(), List.of(), preferred)
                        .kind())
                .isEqualTo(FailureKind.REFUSED);
        assertThat(classifier
                        .classify(wrapped, List.of(IOException.class), preferred)
                        .kind())
                .isEqualTo(FailureKind.CALLER);
    }

    @Test
    void ballastsOwnComeFirstThenIgnoreThenTheUsersClassifier() {
        Classifier classifier =
                new Classifier(link -> link instanceof IOException ? REFUSED : null, List.of(), List.of());

        assertThat(classifier
                        .classify(
                                new IOException(new TimeLimitException("a", Duration.ZERO, null)),
                                List.of(IOException.class))
                        .kind())
                .isEqualTo(TRANSIENT);
        assertThat(classifier
                        .classify(new RuntimeException(new ConnectException()), List.of(IOException.class))
                        .kind())
                .isEqualTo(CALLER);
        assertThat(classifier.classify(new ConnectException(), List.of())).isEqualTo(Verdict.of(REFUSED, NOT_SENT));
        assertThat(classifier.classify(new TimeoutException(), List.of()).kind())
                .isEqualTo(TRANSIENT);
    }

    @Test
    void eachPhaseSeesTheWholeChainBeforeTheNext() {
        ClassifierRule last = new ClassifierRule() {
            @Override
            public Verdict judge(Throwable link) {
                return Verdict.of(REFUSED);
            }

            @Override
            public Phase phase() {
                return Phase.LAST;
            }
        };
        ClassifierRule status = link -> link instanceof ArithmeticException ? Verdict.ofStatus(500) : null;
        Classifier classifier = new Classifier(null, List.of(last, status), List.of());

        assertThat(classifier
                        .classify(new IOException(new ArithmeticException()), List.of())
                        .status())
                .isEqualTo(500);
        assertThat(classifier
                        .classify(new RuntimeException(new IOException()), List.of())
                        .kind())
                .isEqualTo(TRANSIENT);
        assertThat(classifier.classify(new RuntimeException(), List.of()).kind())
                .isEqualTo(REFUSED);
    }

    @Test
    void theUsersClassifierJudgesResultsAndIsPassedOverWhenItThrows() {
        FailureClassifier broken = new FailureClassifier() {
            @Override
            public FailureKind classify(Throwable failure) {
                throw new IllegalStateException("secret");
            }

            @Override
            public FailureKind classifyResult(Object result) {
                return ((String) result).isEmpty() ? TRANSIENT : null;
            }
        };
        Classifier classifier =
                new Classifier(broken, List.of(), List.of(result -> result.equals(503) ? Verdict.ofStatus(503) : null));

        try (Logs logs = new Logs(Classifier.class.getName())) {
            assertThat(classifier.classifyResult("")).isEqualTo(Verdict.of(TRANSIENT));
            assertThat(classifier.classifyResult("fine")).isNull();
            assertThat(classifier.classify(new IOException(), List.of()).kind()).isEqualTo(TRANSIENT);
            assertThat(classifier.classifyResult(503)).isEqualTo(Verdict.ofStatus(503));
            assertThat(logs.lines())
                    .singleElement()
                    .asString()
                    .contains("IllegalStateException")
                    .doesNotContain("secret");
        }
    }

    @Test
    void aCyclicCauseChainEnds() {
        RuntimeException one = new RuntimeException();
        one.initCause(new RuntimeException(one));

        assertThat(CauseChain.chain(one)).hasSize(32);
        assertThat(Classifier.builtIn().classify(one, List.of()).kind()).isEqualTo(FAILED);
    }

    @Test
    void anInterruptOfAnotherThreadIsNotOurs() {
        assertThat(CauseChain.interruptedHere(new IOException(new InterruptedException())))
                .isTrue();
        assertThat(CauseChain.interruptedHere(new ExecutionException(new InterruptedException())))
                .isFalse();
        assertThat(CauseChain.interruptedHere(new CompletionException(new InterruptedException())))
                .isFalse();
        assertThat(CauseChain.interruptedHere(new SocketTimeoutException())).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "400,REFUSED",
        "408,TRANSIENT",
        "429,TRANSIENT",
        "499,REFUSED",
        "500,FAILED",
        "501,FAILED",
        "502,TRANSIENT",
        "503,TRANSIENT",
        "504,TRANSIENT"
    })
    void statusesHaveTheirKinds(int status, FailureKind kind) {
        assertThat(Verdict.ofStatus(status).kind()).isEqualTo(kind);
        assertThat(Verdict.ofStatus(status).has(TIMEOUT)).isEqualTo(status == 408 || status == 504);
    }

    @Test
    void aRedactedTraceKeepsTypesAndFramesButNoMessages() {
        Throwable failure =
                new IllegalStateException("secret", new IOException("secret", new ConnectException("secret")));

        Throwable copy = RedactedException.copyOf(failure);

        assertThat(CauseChain.chain(copy))
                .extracting(Throwable::getMessage)
                .containsExactly("java.lang.IllegalStateException", "java.io.IOException", "java.net.ConnectException");
        assertThat(copy.getStackTrace()).isEqualTo(failure.getStackTrace());
    }
}
