#include "flow.h"
#include <stdlib.h>

/* Returns 0 if there is no memory. */
int make_grid(struct grid *g, int nx, int ny) {
  float **fields[] = {&g->u, &g->v, &g->next_u, &g->next_v, &g->pressure, &g->next_pressure, &g->divergence};
  *g = (struct grid){.nx = nx, .ny = ny, .solid = calloc(nx, ny)};
  for (size_t f = 0; f < sizeof fields / sizeof *fields; f++)
    if (!(*fields[f] = calloc((size_t)nx * ny, sizeof(float)))) return 0;
  if (!g->solid) return 0;
  for (int j = 0; j < ny; j++)
    for (int i = 0; i < nx; i++) {
      int dx = i - nx / 4, dy = j - ny / 2 - 3;
      g->solid[AT(i, j)] = dx * dx + dy * dy < ny * ny / 64;
      g->u[AT(i, j)] = 0.5f;
      g->v[AT(i, j)] = 0.01f;
      g->pressure[AT(i, j)] = 1;
    }
  return 1;
}

void free_grid(struct grid *g) {
  void *all[] = {g->u, g->v, g->next_u, g->next_v, g->pressure, g->next_pressure, g->divergence, g->solid};
  for (size_t f = 0; f < sizeof all / sizeof *all; f++) free(all[f]);
}

double kinetic_energy(const struct grid *g) {
  double energy = 0;
  for (int c = 0; c < g->nx * g->ny; c++) energy += 0.5 * (g->u[c] * g->u[c] + g->v[c] * g->v[c]);
  return energy / (g->nx * g->ny);
}
