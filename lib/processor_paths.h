/* Opens the door of the fastest build of the kernel that this processor can run, or of a slower one that
   TABLIC_KERNEL names. */
#include <stdlib.h>
#include <string.h>

#include "kernel/base/processor.h"

void tb_open_door_portable(void *door), tb_open_door_avx2(void *door), tb_open_door_avx512(void *door);

static void tb_open_best_door(void *door) {
#ifdef TB_WIDER_PATHS
    const char *named = getenv("TABLIC_KERNEL");
    int level = tb_vector_level(), most = !named ? 2 : !strcmp(named, "portable") ? 0 : !strcmp(named, "avx2") ? 1 : 2;
    level = level < most ? level : most;
    (level == 2 ? tb_open_door_avx512 : level == 1 ? tb_open_door_avx2 : tb_open_door_portable)(door);
#else
    tb_open_door_portable(door);
#endif
}
