package dev.ballast.resilience.spring.internal.transaction;

import dev.ballast.resilience.internal.scope.AttemptScope;
import dev.ballast.resilience.internal.scope.Effect;
import dev.ballast.resilience.internal.scope.Frame;
import dev.ballast.resilience.internal.scope.OpenTransaction;
import dev.ballast.resilience.internal.scope.RepeatableScope;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import java.util.stream.StreamSupport;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.AutoFlushEvent;
import org.hibernate.event.spi.AutoFlushEventListener;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.FlushEvent;
import org.hibernate.event.spi.FlushEventListener;
import org.hibernate.event.spi.LoadEvent;
import org.hibernate.event.spi.LoadEventListener;
import org.hibernate.event.spi.MergeContext;
import org.hibernate.event.spi.MergeEvent;
import org.hibernate.event.spi.MergeEventListener;
import org.hibernate.event.spi.PersistContext;
import org.hibernate.event.spi.PersistEvent;
import org.hibernate.event.spi.PersistEventListener;
import org.hibernate.event.spi.PostLoadEvent;
import org.hibernate.event.spi.PostLoadEventListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Hibernate keeps a saved entity to itself until it flushes. In a caller's transaction that may be after the protected
 * call, which would then have saved one for each attempt without any statement to show for it. And a flush inside
 * {@code Ballast.repeatable} also writes what was changed outside it.
 */
final class UnflushedEntities
        implements PersistEventListener,
                MergeEventListener,
                LoadEventListener,
                PostLoadEventListener,
                FlushEventListener,
                AutoFlushEventListener {

    /** Does nothing for another JPA provider. */
    static void listenTo(EntityManagerFactory factory) {
        SessionFactoryImplementor hibernate;
        try {
            hibernate = factory.unwrap(SessionFactoryImplementor.class);
        } catch (PersistenceException anotherProvider) {
            return;
        }
        EventListenerRegistry listeners = hibernate.getEventEngine().getListenerRegistry();
        if (StreamSupport.stream(
                        listeners
                                .getEventListenerGroup(EventType.PERSIST)
                                .listeners()
                                .spliterator(),
                        false)
                .noneMatch(UnflushedEntities.class::isInstance)) {
            UnflushedEntities listener = new UnflushedEntities();
            listeners.appendListeners(EventType.PERSIST, listener);
            listeners.appendListeners(EventType.MERGE, listener);
            listeners.appendListeners(EventType.LOAD, listener);
            listeners.appendListeners(EventType.POST_LOAD, listener);
            listeners.appendListeners(EventType.FLUSH, listener);
            listeners.appendListeners(EventType.AUTO_FLUSH, listener);
        }
    }

    @Override
    public void onPersist(PersistEvent event) {
        saved();
    }

    @Override
    public void onPersist(PersistEvent event, PersistContext cascading) {
        saved();
    }

    @Override
    public void onMerge(MergeEvent event) {
        saved();
    }

    @Override
    public void onMerge(MergeEvent event, MergeContext cascading) {
        saved();
    }

    /** An entity that the session holds already is found without a statement. */
    @Override
    public void onLoad(LoadEvent event, LoadType type) {
        AttemptScope.noteRead(Frame.current());
    }

    @Override
    public void onPostLoad(PostLoadEvent event) {
        AttemptScope.noteRead(Frame.current());
    }

    @Override
    public void onFlush(FlushEvent event) {
        flushed();
    }

    @Override
    public void onAutoFlush(AutoFlushEvent event) {
        AttemptScope.noteRead(Frame.current());
        if (event.isFlushRequired()) {
            flushed();
        }
    }

    private static void flushed() {
        Frame frame = Frame.current();
        Frame outside = frame == null ? null : RepeatableScope.outside(frame);
        if (outside != null && TransactionSynchronizationManager.isSynchronizationActive()) {
            RepeatableFlush.note(outside);
        }
    }

    private static void saved() {
        Frame frame = Frame.current();
        if (frame == null
                || !Effect.limitsRetries(frame)
                || !TransactionSynchronizationManager.isSynchronizationActive()) {
            return;
        }
        Pending pending = TransactionSynchronizationManager.getSynchronizations().stream()
                .filter(Pending.class::isInstance)
                .map(Pending.class::cast)
                .findFirst()
                .orElseGet(() -> new Pending(new OpenTransaction()));
        TransactionSynchronizationManager.registerSynchronization(pending);
        pending.writes().beginWrite(frame);
    }

    /** Once the transaction ends, the connection has reported what became of it. */
    private record Pending(OpenTransaction writes) implements TransactionSynchronization {

        @Override
        public void afterCompletion(int status) {
            writes.rolledBackTo(0);
        }
    }
}
