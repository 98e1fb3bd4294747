package dev.ballast.integration.database;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

interface PlacedOrders extends JpaRepository<PlacedOrder, String> {

    List<PlacedOrder> findByReferenceContainingIgnoreCase(String part);

    @Query(value = "select 1 from pg_sleep(3)", nativeQuery = true)
    int slowQuery();
}
