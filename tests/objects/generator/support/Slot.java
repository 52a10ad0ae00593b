/** A mutable object of the user's that holds another. */
public final class Slot<T> {
    T item;

    Slot(T item) {
        this.item = item;
    }

    T item() {
        return item;
    }

    void keep(T kept) {
        item = kept;
    }
}
