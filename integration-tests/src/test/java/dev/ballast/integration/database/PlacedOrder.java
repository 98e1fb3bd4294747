package dev.ballast.integration.database;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** Nothing in its table stops a second order with the same reference. */
@Entity
@Table(name = "database_orders")
class PlacedOrder {

    @Id
    @GeneratedValue(strategy = GenerationType.UUID)
    String id;

    String reference;

    PlacedOrder() {}

    PlacedOrder(String reference) {
        this.reference = reference;
    }
}
