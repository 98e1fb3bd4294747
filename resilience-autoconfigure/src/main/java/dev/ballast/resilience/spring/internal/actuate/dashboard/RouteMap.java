package dev.ballast.resilience.spring.internal.actuate.dashboard;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.DependencyHealth;
import dev.ballast.resilience.internal.ledger.Ledger;
import dev.ballast.resilience.internal.ledger.route.DependencyUse;
import dev.ballast.resilience.spring.internal.actuate.report.InstanceName;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Which routes call which dependencies, and what became of each route when one failed. The page asks only while it
 * shows that, and gets at most 60 of each with the trouble first. A filter reaches the others.
 */
record RouteMap(Engine engine) {
    private static final int MAX_SHOWN = 60;

    /** What matches in the name of its route or of its dependency. */
    JsonFields matching(String filter) {
        String wanted = filter.strip().toLowerCase(Locale.ROOT);
        Predicate<String> matches = name -> name.toLowerCase(Locale.ROOT).contains(wanted);
        return describe(rows(matches, matches), MAX_SHOWN);
    }

    JsonFields ofDependency(String dependency) {
        return describe(rows(route -> false, dependency::equals), MAX_SHOWN);
    }

    /** With all its dependencies, and its indicators and their causes. */
    JsonFields ofRoute(String route) {
        List<Row> rows = rows(route::equals, dependency -> false);
        JsonFields map = describe(rows, Integer.MAX_VALUE);
        rows.stream()
                .map(Row::route)
                .findFirst()
                .ifPresent(found -> map.with(
                        "route",
                        found.describe(engine.ledger())
                                .with("byReason", found.counts().byReason())
                                .with("failedBy", found.counts().failedBy())));
        return map;
    }

    private List<Row> rows(Predicate<String> wantedRoute, Predicate<String> wantedDependency) {
        List<Row> rows = new ArrayList<>();
        RouteView.all(engine.ledger(), engine.ledger().clock().nanoTime()).forEach(route -> {
            boolean whole = wantedRoute.test(route.name());
            List<Cell> cells = route.counts().dependencies().entrySet().stream()
                    .filter(use -> whole || wantedDependency.test(use.getKey()))
                    .map(use -> Cell.of(use.getKey(), use.getValue()))
                    .toList();
            if (!cells.isEmpty() || (whole && route.counts().totals().total() > 0)) {
                rows.add(new Row(route, cells, Cell.failures(cells)));
            }
        });
        rows.sort(Comparator.comparing(Row::route, RouteView.WORST_FIRST)
                .thenComparing(Row::failures, Comparator.reverseOrder())
                .thenComparing(row -> row.cells.isEmpty()));
        return rows;
    }

    private JsonFields describe(List<Row> rows, int mostColumns) {
        List<Row> shown = rows.stream().limit(MAX_SHOWN).toList();
        List<String> columns = columns(shown).stream().limit(mostColumns).toList();
        Map<String, Integer> places = new HashMap<>();
        columns.forEach(name -> places.put(name, places.size()));
        List<Cell> cells = rows.stream().flatMap(row -> row.cells.stream()).toList();
        return new JsonFields()
                .with("instance", InstanceName.name())
                .with("allRoutes", rows.size())
                .with(
                        "allDependencies",
                        cells.stream().map(Cell::dependency).distinct().count())
                .with("measured", cells.stream().collect(Collectors.groupingBy(Cell::measured, Collectors.counting())))
                .with("dependencies", columns)
                .with("routes", shown.stream().map(row -> row.describe(places)).toList());
    }

    /** Those in trouble now, then those that have failed the most routes, then by name. */
    private List<String> columns(List<Row> rows) {
        Map<String, List<Cell>> columns = rows.stream()
                .flatMap(row -> row.cells.stream())
                .collect(Collectors.groupingBy(Cell::dependency, TreeMap::new, Collectors.toList()));
        record Column(String name, DependencyHealth.Status status, long failures) {}
        return columns.entrySet().stream()
                .map(column ->
                        new Column(column.getKey(), troubleOf(column.getKey()), Cell.failures(column.getValue())))
                .sorted(Comparator.comparing(Column::status).thenComparing(Column::failures, Comparator.reverseOrder()))
                .map(Column::name)
                .toList();
    }

    /** All statuses but the two worst count the same here, or the columns would change places with each pause in traffic. */
    private DependencyHealth.Status troubleOf(String dependency) {
        Ledger ledger = engine.ledger();
        DependencyHealth.Status status = engine.dependency(dependency) == null
                ? DependencyHealth.Status.HEALTHY
                : ledger.health(dependency).status(ledger.clock().nanoTime());
        return switch (status) {
            case FAILING, DEGRADED -> status;
            default -> DependencyHealth.Status.HEALTHY;
        };
    }

    private record Row(RouteView route, List<Cell> cells, long failures) {
        /** A cell is a list of its column, what was measured, and its three counts: there may be 3,600. */
        JsonFields describe(Map<String, Integer> places) {
            List<List<Object>> shown = new ArrayList<>();
            for (Cell cell : cells) {
                Integer place = places.get(cell.dependency);
                if (place != null) {
                    shown.add(List.of(place, cell.measured(), cell.calls, cell.survived, cell.failed));
                }
            }
            return new JsonFields()
                    .with("name", route.name())
                    .with("status", route.status())
                    .with("cells", shown);
        }
    }

    private record Cell(String dependency, long calls, long survived, long failed) {
        static Cell of(String dependency, DependencyUse use) {
            return new Cell(dependency, use.calls(), use.survived(), use.failed());
        }

        static long failures(List<Cell> cells) {
            return cells.stream().filter(cell -> cell.failed > 0).count();
        }

        String measured() {
            if (failed > 0) {
                return survived > 0 ? "mixed" : "failed";
            }
            return survived > 0 ? "survived" : "untested";
        }
    }
}
