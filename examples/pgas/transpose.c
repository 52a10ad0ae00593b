/* Transposes a matrix whose rows are dealt round the ranks. Each rank writes its rows out as columns. */
#include <situ/pgas.h>
#include <stdio.h>

enum { SIDE = 500 };

int main(int argc, char **argv)
{
    if (situ_pgas_init(&argc, &argv) != 0)
        return 1;
    situ_shared *matrix = situ_shared_alloc(SIDE * SIDE, sizeof(int32_t), SIDE);
    situ_shared *transposed = situ_shared_alloc(SIDE * SIDE, sizeof(int32_t), SIDE);
    for (int i = 0; situ_pgas_rank() == 0 && i < SIDE * SIDE; i++)
        situ_put_i32(matrix, i, i);
    situ_barrier();
    for (int row = situ_pgas_rank(); row < SIDE; row += situ_pgas_ranks())
        for (int column = 0; column < SIDE; column++)
            situ_put_i32(transposed, column * SIDE + row, situ_get_i32(matrix, row * SIDE + column));
    situ_barrier();
    if (situ_pgas_rank() == 0) {
        int right = 0;
        for (int i = 0; i < SIDE * SIDE; i++)
            right += situ_get_i32(transposed, i) == i % SIDE * SIDE + i / SIDE;
        printf("%d of %d elements are in place\n", right, SIDE * SIDE);
    }
    situ_pgas_finalize();
    return 0;
}
