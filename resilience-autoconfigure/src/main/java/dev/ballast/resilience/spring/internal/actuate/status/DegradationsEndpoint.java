package dev.ballast.resilience.spring.internal.actuate.status;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.Episode;
import dev.ballast.resilience.spring.internal.actuate.report.DependencyProfile;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** What users are missing now and which dependencies fail their responses, and the same for what has ended lately. */
@Endpoint(id = "degradations")
public final class DegradationsEndpoint {
    private final Engine engine;

    public DegradationsEndpoint(Engine engine) {
        this.engine = engine;
    }

    @ReadOperation
    public JsonFields degradations() {
        return new JsonFields()
                .with(
                        "active",
                        engine.ledger().active().stream().map(this::describe).toList())
                .with(
                        "recent",
                        engine.ledger().recent().stream().map(this::describe).toList())
                .with("failing", describeFailing(engine.ledger().failing().active()))
                .with("recentFailing", describeFailing(engine.ledger().failing().recent()));
    }

    private List<JsonFields> describeFailing(List<Episode> episodes) {
        return episodes.stream().map(this::describeFailing).toList();
    }

    public JsonFields describeFailing(Episode episode) {
        return withCourse(
                new JsonFields().with("dependency", episode.dependency()).with("cause", episode.cause()), episode);
    }

    public JsonFields describe(Episode episode) {
        JsonFields uses = new JsonFields();
        episode.uses().forEach((dimension, count) -> uses.with(dimension.name(), count));
        JsonFields fields = new JsonFields()
                .with("reason", episode.reason())
                .with("dependency", episode.dependency())
                .with("dimension", episode.dimension().name())
                .with("cause", episode.cause())
                .with("retriesStopped", episode.stopReason())
                .with("byDimension", uses)
                .with("origin", describeOrigin(episode.origin()));
        return withCourse(fields, episode);
    }

    private @Nullable JsonFields describeOrigin(@Nullable String dependency) {
        DependencyProfile profile = DependencyProfile.of(engine, dependency);
        return profile == null ? null : profile.describe(new JsonFields().with("dependency", dependency));
    }

    /** Adds what degradations and failures have in common. */
    private JsonFields withCourse(JsonFields fields, Episode episode) {
        fields.with("drill", episode.drill())
                .with("since", episode.since())
                .with("lastSeen", episode.lastSeen())
                .with("until", episode.until())
                .with("noCallsSince", episode.noCallsSince())
                .with("answeringSince", episode.answeringSince())
                .with("count", episode.count())
                .with("routes", episode.routes());
        DependencyProfile profile = DependencyProfile.of(engine, episode.dependency());
        return profile == null ? fields : profile.describe(fields);
    }
}
