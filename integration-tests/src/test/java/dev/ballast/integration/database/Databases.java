package dev.ballast.integration.database;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.config.AutowireCapableBeanFactory;
import org.springframework.stereotype.Component;

/** Makes each {@link Database} when it is first needed. */
@Component
class Databases implements AutoCloseable {

    private final Map<Database.Kind, Database> made = new ConcurrentHashMap<>();
    private final AutowireCapableBeanFactory beans;

    Databases(AutowireCapableBeanFactory beans) {
        this.beans = beans;
    }

    Database get(Database.Kind kind) {
        return made.computeIfAbsent(kind, missing -> new Database(missing, beans));
    }

    Database postgres() {
        return get(Database.Kind.POSTGRES);
    }

    @Override
    public void close() {
        made.values().forEach(Database::close);
    }
}
