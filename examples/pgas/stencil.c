/*
 * Heat spreads over a plate from its left edge. Each rank owns a band of rows, and reads the rows beside it.
 */
#include <situ/pgas.h>
#include <stdio.h>

enum { SIDE = 256, STEPS = 200 };

static void step(situ_shared *from, situ_shared *to)
{
    for (size_t row = 1; row < SIDE - 1; row++) {
        if (situ_shared_owner(to, row * SIDE) != situ_pgas_rank())
            continue;
        for (size_t i = row * SIDE + 1; i < (row + 1) * SIDE - 1; i++) {
            double around = situ_get_f64(from, i - SIDE) + situ_get_f64(from, i + SIDE) +
                            situ_get_f64(from, i - 1) + situ_get_f64(from, i + 1);
            situ_put_f64(to, i, around / 4);
        }
    }
    situ_barrier();
}

int main(int argc, char **argv)
{
    if (situ_pgas_init(&argc, &argv) != 0)
        return 1;
    size_t band = (SIDE + situ_pgas_ranks() - 1) / situ_pgas_ranks() * SIDE;
    situ_shared *plates[2];
    for (int plate = 0; plate < 2; plate++) {
        plates[plate] = situ_shared_alloc(SIDE * SIDE, sizeof(double), band);
        for (size_t row = 0; situ_pgas_rank() == 0 && row < SIDE; row++)
            situ_put_f64(plates[plate], row * SIDE, 100);
    }
    situ_barrier();
    for (int done = 0; done < STEPS; done++)
        step(plates[done % 2], plates[1 - done % 2]);
    if (situ_pgas_rank() == 0) {
        double heat = 0;
        for (size_t i = 0; i < SIDE * SIDE; i++)
            heat += situ_get_f64(plates[STEPS % 2], i);
        printf("heat after %d steps: %.6f\n", STEPS, heat);
    }
    situ_pgas_finalize();
    return 0;
}
