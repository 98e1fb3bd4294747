package dev.ballast.resilience.spring.internal.config.properties;

import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.spring.internal.config.engine.LateDependencies;
import java.util.List;

/** Stands in for Spring Cloud's breakers, which this module does not have: any name may become a dependency. */
public class AnyName implements LateDependencies, ListedPolicies.NamedByCallers {

    @Override
    public List<String> declare() {
        return List.of();
    }

    @Override
    public List<String> problemsWith(SettingsSource settings, List<String> names) {
        return List.of();
    }

    @Override
    public boolean mayCreateAny() {
        return true;
    }

    @Override
    public boolean created(String dependency) {
        return false;
    }

    @Override
    public void expect(String dependency) {}
}
