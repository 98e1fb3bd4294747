package dev.ballast.resilience.spring.internal.actuate.criticality;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import dev.ballast.resilience.internal.policy.stale.StaleValues;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.spring.internal.actuate.report.DependencyProfile;
import dev.ballast.resilience.spring.internal.actuate.report.DisplayText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The dependencies, critical ones first. A page is up when all its critical parts are, so if they fail independently
 * its availability is the product of theirs.
 */
record CriticalityTable(List<Row> rows, SortedMap<String, Double> infrastructure, List<RouteCriticality> routes) {

    /** As the engine stands now. */
    static CriticalityTable of(
            Engine engine, Function<String, @Nullable Instant> lastDrill, SortedMap<String, Double> infrastructure) {
        List<Row> rows = DependencyProfile.all(engine).stream()
                .sorted(Comparator.comparing(DependencyProfile::optional))
                .map(profile -> new Row(profile, maxStaleness(profile), lastDrill.apply(profile.name())))
                .toList();
        Set<String> optional = rows.stream()
                .map(Row::profile)
                .filter(DependencyProfile::optional)
                .map(DependencyProfile::name)
                .collect(Collectors.toSet());
        List<RouteCriticality> routes = engine.ledger().routes().stream()
                .filter(route ->
                        route.totals().total() > 0 || !route.dependencies().isEmpty())
                .map(route -> RouteCriticality.of(route, optional))
                .toList();
        return new CriticalityTable(rows, infrastructure, routes);
    }

    Estimate implied() {
        return estimate(row -> !row.profile().optional());
    }

    Estimate ifAllCritical() {
        return estimate(row -> true);
    }

    /** The dependencies that are in neither estimate. */
    List<String> withoutAvailability() {
        return rows.stream()
                .filter(row -> row.availability() == null)
                .map(row -> row.profile().name())
                .toList();
    }

    /** Null if no figure goes into it, unless the route needs no dependency and the table has figures for others. */
    @Nullable
    Estimate implied(RouteCriticality route) {
        Set<String> critical = Set.copyOf(route.critical());
        boolean counts = critical.isEmpty()
                ? hasFigures()
                : !infrastructure.isEmpty() || withoutAvailability(route).size() < critical.size();
        return counts ? estimate(row -> critical.contains(row.profile().name())) : null;
    }

    /** The route's critical dependencies that are not in its estimate. */
    List<String> withoutAvailability(RouteCriticality route) {
        Set<String> lacking = new TreeSet<>(route.critical());
        lacking.removeIf(
                name -> rows.stream().anyMatch(row -> row.profile().name().equals(name) && row.availability() != null));
        return List.copyOf(lacking);
    }

    boolean hasFigures() {
        return !infrastructure.isEmpty() || withoutAvailability().size() < rows.size();
    }

    private Estimate estimate(Predicate<Row> counted) {
        Stream<Double> dependencies =
                rows.stream().filter(counted).map(Row::availability).filter(Objects::nonNull);
        return new Estimate(Stream.concat(infrastructure.values().stream(), dependencies)
                .map(BigDecimal::valueOf)
                .reduce(BigDecimal.ONE, (product, next) -> product.multiply(next, MathContext.DECIMAL128)));
    }

    private static @Nullable String maxStaleness(DependencyProfile profile) {
        return profile.methods().stream()
                .filter(method -> method.policies().contains(StalePolicy.STALE))
                .map(method -> StaleValues.maxAge(method.settings()))
                .max(Comparator.naturalOrder())
                .map(DisplayText::of)
                .orElse(null);
    }

    record Row(
            DependencyProfile profile,
            @Nullable String maxStaleness,
            @Nullable Instant lastDrill) {
        @Nullable
        Double availability() {
            return profile.find(DependencySettings.AVAILABILITY);
        }
    }

    record Estimate(BigDecimal product) {
        private static final BigDecimal MINUTES_A_MONTH = BigDecimal.valueOf(43_200);

        double availability() {
            return product.round(new MathContext(7)).doubleValue();
        }

        /** To four digits. */
        double downtimeMinutes() {
            return BigDecimal.ONE
                    .subtract(product)
                    .multiply(MINUTES_A_MONTH, new MathContext(4))
                    .doubleValue();
        }
    }
}
